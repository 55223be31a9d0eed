import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openContext } from '../../src/core/brief/context';
import { consentOf } from '../../src/core/handoff/consent';
import { ledgerFolder, readEntries } from '../../src/core/ledger/ledger';
import { fingerprint } from '../../src/core/system/ids';
import { connectMcp } from '../rig/mcp-client.mjs';
import { repository } from '../rig/paths.mjs';
import { scene } from '../rig/scene.mjs';

/** A home and a repository as release 0.1.0 left them. Never edit the fixture: a new format gets one of its own. */
async function storedByFirstRelease() {
  const stage = scene();
  const { files, git } = JSON.parse(readFileSync(join(repository, 'test/fixtures/stored/0.1.0.json'), 'utf8'));
  const fill = (text) =>
    text.replaceAll('@ROOT@', stage.root).replace(/@ID (\S+?)@/g, (_, path) => fingerprint(join(stage.root, path)));
  stage.git('init');
  await stage.run('git', ['fast-import', '--quiet'], { input: git });
  stage.git('reset', '--hard');
  stage.git('worktree', 'add', join(stage.root, 'shop-coupons'), 'relay/coupons');
  for (const [path, text] of Object.entries(files)) stage.write(join(stage.root, fill(path)), fill(text));
  return stage;
}

test('handoffs, their briefs, lineage and checkpoints, the consent and the quota', async () => {
  const { json, story, brief, host, project } = await storedByFirstRelease();
  expect(await json('history')).toMatchObject([
    { agent: 'spare', success: true, trigger: 'automatic', steps: [{ state: 'skipped' }, { state: 'picked-up' }] },
    { agent: 'codex', success: true, task: 'Build the cart.', source_agent: 'claude' },
  ]);
  expect(await json('stats')).toMatchObject({ total: 2, successful: 2, time_saved_minutes: 420 });
  expect((await json('replay', '1', '--dry-run')).handoff_text).toContain('store prices in cents');
  expect((await json('diff', '2iblwi104e')).patch).toContain('-export const total = 1;\n+export const total = 2;');

  story({ id: '11111111-1111-4111-8111-111111111111' }).user('Go on.');
  expect(await json('resume')).toMatchObject({ holder: null, returned_at: '2027-01-04T17:20:54.382Z' });
  expect(await brief()).toContain('never log card numbers');
  expect((await json('status')).quota).toMatchObject([{ agent: 'claude', used_percent: 42 }]);
  expect(consentOf(await openContext(host, project))).toEqual(['codex', 'spare']);
});

test("every entry of the ledger, and the team's policy, checks, sessions, answers and patches", async () => {
  const stage = await storedByFirstRelease();
  const { json, host, project, root } = stage;
  const entries = readEntries(ledgerFolder(host, (await openContext(host, project)).project));
  expect(entries).toHaveLength(33);
  expect([...new Set(entries.map(({ type }) => type))].sort().join(' ')).toBe(
    'artifact attempt decision handoff held job limit message note prompted proposal receipt return task',
  );
  expect(await json('team', 'status', '--session', 'default')).toMatchObject({
    inbox: [{ mail: { to: 'codex' } }, { mail: { to: 'human' } }, { mail: { text: 'Write the docs' } }],
    tasks: [{ kind: 'opportunity' }, { kind: 'handoff', status: 'open' }],
    proposals: [{ text: 'The cart works.', decision: { verdict: 'rejected' } }],
    jobs: [{ state: 'done', tokens: 1000 }],
    policy: { coordinator: 'codex', max_exchanges: 12, autonomy: true, act_budget_usd: 1, delegate_to: ['codex'] },
  });
  const mcp = await connectMcp(stage);
  expect((await mcp.call('read_context', { id: '5wn32004u0' })).text).toContain('Round each line first.');
  const patch = await stage.relay(['team', 'patch', 'show', '5wn32004u0', '--session', 'default']);
  expect(patch.stdout).toContain('+export const rate = 0;');
  expect((await json('release-gate')).checks).toMatchObject([{ command: 'echo checked', status: 'passed' }]);
  expect(await json('team', 'session', 'list')).toMatchObject([
    { id: 'default' },
    { id: 'coupons', label: 'Coupon work', worktree: join(root, 'shop-coupons'), selected: true },
  ]);
  expect((await json('team', 'gate-check')).agents).toMatchObject([{ reason: 'detached' }, { reason: 'attached' }]);
  expect((await stage.relay(['team', 'gate-check', '--why'], { cwd: root })).stdout).toContain('dormant mode is on');
});

test('the baton, with the journal of a save that was killed', async () => {
  const { json, git } = await storedByFirstRelease();
  expect(await json('baton')).toMatchObject({
    holder: 'shop',
    project_context: 'A small shop',
    repos: [{ next: 'Write the coupon rule', blockers: ['No tax table'], confidence: 4, handoff_count: 1 }],
    open_threads: ['- [ ] Ask about refunds'],
    drift: [],
    notices: [expect.stringContaining('taken back')],
  });
  expect(git('status', '--short')).toBe(' M cart.js');
  expect(JSON.stringify(await json('baton', 'resume'))).toMatch(/Add the total[^]*total is wrong[^]*prices in cents/);
});

test.each(['its copies', 'git'])('a spec that is only wrapped anew is no drift, as known from %s', async (source) => {
  const { json, write, state, project } = await storedByFirstRelease();
  if (source === 'git') rmSync(state('projects', fingerprint(project), 'baton/closed-specs.json'));
  write('specs/returns.md', '# Returns\n\n- [ ] Accept a return within thirty days\n');
  write('specs/tax.md', '# Tax\n\n- [ ] Add the rate of the billing address\n');
  expect((await json('baton')).drift).toMatchObject([{ file: 'specs/tax.md' }]);
});

test('set-up is removed without a trace', async () => {
  const { json, read, home } = await storedByFirstRelease();
  await json('setup', 'remove', '--yes');
  expect(read(join(home, '.claude/settings.json'))).toBe(
    '{\n  "statusLine": { "type": "command", "command": "echo mine" }\n}\n',
  );
  expect(['.codex', '.claude.json'].filter((name) => existsSync(join(home, name)))).toEqual([]);
});
