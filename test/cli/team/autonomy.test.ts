import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { worktreesFolder } from '../../../src/core/team/autonomy/folders';
import { findPatch, previewPatch } from '../../../src/core/team/autonomy/patches';
import { runPass } from '../../../src/core/team/autonomy/scanner';
import { readTeam } from '../../../src/core/team/state';
import { idleProject } from '../../rig/autonomy.mjs';
import { poll } from '../../rig/poll.mjs';
import { fakeAnthropicKey } from '../../rig/secrets.mjs';

const ARMED = { act: true, act_budget_usd: 1 };
const worktreesOf = ({ git }) => git('worktree', 'list').trim().split('\n').length;

test('a patch keeps every byte, is shown redacted, and applies whole or not at all', async () => {
  const project = await idleProject(ARMED);
  const { context, relay, json, write, read } = project;
  const key = fakeAnthropicKey();
  project.standInWorker(
    `printf 'caf\\351\\r\\n' > old.txt; printf '\\0\\1' > blob; echo '// ${key}' >> cart.js; echo 'gitdir: /nowhere' > .git`,
  );
  await runPass(context);
  expect(project.artifacts('idle_write_result')).toMatchObject([{ evidence: ['blob', 'cart.js', 'old.txt'] }]);
  expect((await relay(['team', 'patch', 'show'])).stdout).toContain('+// [REDACTED');
  expect((await relay(['team', 'patch', 'apply'], { env: { CLAUDECODE: '1' } })).exitCode).toBe(1);
  const cart = join(project.project, 'cart.js');
  const original = read(cart);
  write(cart, 'rewritten\n');
  expect((await relay(['team', 'patch', 'apply'])).stderr).toContain('no longer fits');
  expect(existsSync(join(project.project, 'blob'))).toBe(false);
  write(cart, original);
  await json('team', 'patch', 'apply');
  expect(readFileSync(join(project.project, 'old.txt'), 'latin1')).toBe('café\r\n');
  expect(read(cart)).toContain(key);
  expect([await json('team', 'patch'), worktreesOf(project)]).toEqual([[], 1]);
});

test("the next supervisor sweeps a killed one's worktree, and spares the user's", async () => {
  const project = await idleProject(ARMED);
  project.git('worktree', 'add', join(project.root, 'unplugged'));
  await project.run('rm', ['-r', join(project.root, 'unplugged')]);
  project.standInWorker('sleep 600');
  const first = project.background(['watch']);
  await poll(() => project.runs().length, first.output);
  first.child.kill('SIGKILL');
  await first.child;
  expect(worktreesOf(project)).toBe(3);
  await project.json('team', 'set', 'autonomy', 'off');
  const second = project.background(['watch']);
  await poll(() => worktreesOf(project) === 2, second.output);
  expect([readdirSync(worktreesFolder(project.context)), project.runs().length]).toEqual([[], 1]);
});

test('turning autonomy off ends the worker that it started', async () => {
  const project = await idleProject({ scanner: 'act' });
  project.standInWorker('sleep 600');
  const { output } = project.background(['watch']);
  await poll(() => project.runs().length, output);
  await project.json('team', 'set', 'autonomy', 'off');
  await poll(() => readTeam(project.context).jobs[0].state === 'cancelled', output);
  expect((await project.relay(['team', 'scan', '--why'])).stdout).toMatch(
    /closed +autonomy: .*relay team set autonomy on/,
  );
});

test('the evaluation only plans unless told, and then reports cost and agreement', async () => {
  const { standInWorker, json, runs } = await idleProject({ autonomy: false });
  standInWorker('case "$PROMPT" in *Doubt*) VERDICT=ignore;; esac');
  expect((await json('team', 'evaluate')).agents).toEqual(['codex']);
  expect(runs()).toEqual([]);
  expect(await json('team', 'evaluate', '--execute')).toMatchObject({
    single: { verdicts: ['fix'], tokens: 1000 },
    fleet: { verdicts: ['fix', 'ignore', 'fix'], tokens: 3000 },
    cost_ratio: 3,
    fleet_agreement: 1 / 3,
    agreement_with_single: 2 / 3,
  });
  expect(await json('team', 'investigate')).toMatchObject({ kind: 'idle_action_result' });
});

test('a patch is made in a sparse checkout with a submodule, whatever else the worker leaves', async () => {
  const { context, git, write, root, standInWorker, artifacts, json } = await idleProject(ARMED);
  git('clone', '.', join(root, 'lib'));
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', join(root, 'lib'), 'lib');
  for (const file of ['in/a.js', 'out/b.js']) write(file, '\n');
  git('add', '.');
  git('commit', '-m', 'Grow');
  git('sparse-checkout', 'set', 'in');
  git('config', 'submodule.recurse', 'true');
  standInWorker('git init -q scratch; rm cart.js; echo 1 >> in/a.js; mkdir new; echo 1 > new/c.js');
  await runPass(context);
  expect(artifacts('idle_write_result')).toMatchObject([{ evidence: ['cart.js', 'in/a.js', 'new/c.js'] }]);
  expect((await previewPatch(context, findPatch(context.project))).changes).toHaveLength(3);
  expect(await json('team', 'patch', 'apply')).toMatchObject({ action: 'apply' });
});

test('the evaluation starts no fleet once its single worker has used the budget up', async () => {
  const { standInWorker, relay, runs } = await idleProject({ autonomy: false });
  standInWorker(`echo '{"type":"item.completed","item":{"type":"agent_message","text":"Hm."}}'
    echo '{"type":"turn.completed","usage":{"input_tokens":110000,"output_tokens":0}}'; exit`);
  expect((await relay(['team', 'evaluate', '--execute'])).stderr).toContain('idle_budget_tokens');
  expect(runs()).toHaveLength(1);
});
