import { expect, test } from 'vitest';
import { batonScene } from '../../rig/baton.mjs';

const SPACING = {
  wrapped: ['- [ ] Sign in with\n  a password\n', '- [ ] Sign in\n  with a password\n'],
  padded: ['## Login\nStatus: todo\n', '## Login  \r\n\r\n\r\nStatus:   todo \t\r\n\r\n'],
  quoted: ['> Sign in with\n> a password\n', '> Sign in\n> with\n> a password\n'],
  table: ['|Id|Status|\n|---|---|\n|R1|done|\n', '| Id  | Status |\n| --- | ------ |\n| R1  | done   |\n'],
  japanese: ['ログインには\n合言葉が要る。\n', 'ログインには合言葉が\n要る。\n'],
  paragraph: ['Requirement: Use a\n`code` now\nStatus: done\n', 'Requirement: Use a `code` now\nStatus: done\n'],
};
const MEANING = {
  joined: ['Go now here.\n', 'Go nowhere.\n'],
  split: ['- [ ] Sign in - [ ] Sign out\n', '- [ ] Sign in\n- [ ] Sign out\n'],
};
const specsAt = (stage) =>
  Object.entries({ ...SPACING, ...MEANING }).map(([name, texts]) => [`specs/${name}.md`, `# Auth\n\n${texts[stage]}`]);

test('whitespace is no drift, unless it changes a word or a requirement', async () => {
  const s = batonScene(['.'], Object.fromEntries(specsAt(0)));
  await s.baton('init');
  for (const [file, text] of specsAt(1)) s.write(file, text);
  const { drift, problems } = await s.view();
  expect(drift.map(({ file }) => file)).toEqual(['specs/joined.md', 'specs/split.md']);
  expect(problems).toEqual([]);

  await s.baton('close');
  expect(s.git('status', '--short')).toBe('');
  for (const [file, text] of specsAt(0)) s.write(file, text);
  expect((await s.view()).drift.map(({ file }) => file)).toEqual(['specs/joined.md', 'specs/split.md']);
});

test('a close takes in new wrapping, so a later edit is not charged with it', async () => {
  const [wrapped, joined] = SPACING.paragraph;
  const s = batonScene(['.'], { 'specs/auth.md': `# Auth\n\n${wrapped}` });
  await s.baton('init');
  s.write('specs/auth.md', `# Auth\n\n${joined}`);
  await s.baton('close');
  expect(s.git('status', '--short')).toBe('');

  s.write('specs/auth.md', `# Auth\n\n${joined}\n- [ ] Sign out\n`);
  const { drift, problems } = await s.view();
  expect(problems).toEqual([]);
  expect(drift).toMatchObject([{ requirements: [{ title: 'Sign out', change: 'added' }] }]);
});
