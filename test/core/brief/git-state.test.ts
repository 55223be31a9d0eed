import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { openContext } from '../../../src/core/brief/context';
import { readGitState } from '../../../src/core/brief/git-state';
import { scene } from '../../rig/scene.mjs';

const NAMES = ['a.ts', 'two words.ts', '[ab].ts', ':(top)é.ts', 'deep/-x.ts'];

async function repository() {
  const made = scene();
  made.git('init');
  for (const name of NAMES) made.write(name, `${name}\n`.repeat(20));
  made.git('add', '.');
  made.git('commit', '-m', 'Start');
  const context = await openContext(made.host, made.project);
  return { ...made, read: () => readGitState(context, undefined) };
}

test('after any change, what is remembered agrees with git', async () => {
  const { project, git, write, read } = await repository();
  const literally = (...args) => git('--literal-pathspecs', ...args);
  const deeds = {
    write: (name, lines) => write(name, 'line\n'.repeat(lines)),
    remove: (name) => rmSync(join(project, name), { force: true }),
    stage: () => git('add', '-A'),
    untrack: (name) => literally('rm', '--cached', '-f', '--ignore-unmatch', '--', name),
    rename(name, number) {
      git('add', '-A');
      if (existsSync(join(project, name))) literally('mv', '-f', '--', name, `moved ${number}.ts`);
    },
    commit: (_, number) => git('commit', '--allow-empty', '-m', `Step ${number}`),
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(deeds)), fc.constantFrom(...NAMES), fc.nat(30));
  for (const [deed, name, number] of await fc.sample(step, { seed: 4, numRuns: 60 })) {
    deeds[deed](name, number);
    for (const state of [await read(), await read()]) {
      expect(state.diffSummary).toBe(git('diff', 'HEAD', '--shortstat').trim());
      expect(state.commits.map(({ text }) => text).join('\n')).toBe(git('log', '-5', '--format=%h %s').trim());
    }
  }
});

test('names each kind of change, and a head on no branch', async () => {
  const { project, git, write, read } = await repository();
  git('checkout', '-b', 'other');
  write('a.ts', 'theirs\n');
  git('commit', '-am', 'Theirs');
  git('checkout', '--detach', 'main');
  write('a.ts', 'ours\n');
  git('commit', '-am', 'Ours');
  expect(() => git('merge', 'other')).toThrow();
  git('mv', 'two words.ts', 'three more words.ts');
  rmSync(join(project, 'deep/-x.ts'));
  write('[ab].ts', 'changed\n');
  write('? fresh.ts', '');
  const { branch, uncommitted } = await read();
  expect(branch.text).toBe('HEAD (no branch)');
  expect(Object.fromEntries(uncommitted.map(({ path, status }) => [path.text, status]))).toEqual({
    'a.ts': 'conflicted',
    'three more words.ts': 'renamed',
    'deep/-x.ts': 'deleted',
    '[ab].ts': 'modified',
    '? fresh.ts': 'new',
  });
});

test('sees a commit in a submodule that was already changed', async () => {
  const { git, write, read } = await repository();
  const inside = (...args) => git('-C', 'lib', ...args);
  write('lib/src/a.ts', 'one\n');
  inside('init');
  inside('add', '.');
  inside('commit', '-m', 'One');
  git('add', 'lib');
  git('commit', '-m', 'Add lib');
  write('lib/src/a.ts', 'two\n');
  const before = await read();
  inside('commit', '-am', 'Two');
  expect(before.diffSummary).not.toBe(git('diff', 'HEAD', '--shortstat').trim());
  expect((await read()).diffSummary).toBe(git('diff', 'HEAD', '--shortstat').trim());
});

test('sees the older commits of a shallow clone once they are fetched', async () => {
  const { root, project, host, git } = await repository();
  git('commit', '--allow-empty', '-m', 'Next');
  const clone = join(root, 'clone');
  git('clone', '--depth=1', pathToFileURL(project).href, clone);
  const context = await openContext(host, clone);
  expect((await readGitState(context, undefined)).commits).toHaveLength(1);
  git('-C', clone, 'fetch', '--unshallow');
  expect((await readGitState(context, undefined)).commits).toHaveLength(2);
});
