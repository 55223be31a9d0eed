import { expect, test } from 'vitest';
import { describeCommand } from '../../../src/core/session/digest/commands';

test.each([
  ['git restore src/a.ts', true],
  ['git -C app restore --staged --worktree .', true],
  ['git restore --staged src/a.ts', false],
  ['git checkout -- src/a.ts', true],
  ['git checkout .', true],
  ['git checkout -b next', false],
  ['npm test; git reset --hard HEAD', true],
  ['git reset HEAD~1', false],
  ['echo git revert', false],
])('%s undoes work: %s', (command, undoes) => {
  expect(describeCommand(command).facts.undoes).toBe(undoes);
});

test.each([
  ['git -c color.ui=never --no-pager -C app log -3', 'look'],
  ['git -C log push', 'other'],
])('%s is a %s', (command, role) => {
  expect(describeCommand(command).facts.role).toBe(role);
});
