import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../../src/core/system/project';
import { scene } from '../../rig/scene.mjs';

test.each([false, true])("the empty .git of Codex's sandbox leaves a project as it is (in git: %s)", (inGit) => {
  const { root, project, git, write } = scene();
  if (inGit) git('init');
  const folder = join(project, 'apps/web');
  write('apps/web/index.ts', '');
  const before = openProject(folder);
  expect(before.inGit).toBe(inGit);
  for (const place of [root, folder]) mkdirSync(join(place, '.git'));
  write('apps/.git', '');
  expect(openProject(folder)).toEqual(before);
});
