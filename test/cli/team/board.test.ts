import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openContext } from '../../../src/core/brief/context';
import { changePolicy, policyPath } from '../../../src/core/team/rules/policy';
import { postMessage, postTask } from '../../../src/core/team/mail/post';
import { connectMcp } from '../../rig/mcp-client.mjs';
import { cli, scene } from '../../rig/scene.mjs';
import { fakeAnthropicKey } from '../../rig/secrets.mjs';
import { openTerminal } from '../../rig/terminal.mjs';
import { missing } from '../../rig/tools.mjs';

async function desk() {
  const stage = scene();
  const context = await openContext(stage.host, stage.project);
  const mcp = await connectMcp(stage, 'codex');
  const call = async (name, input) => JSON.parse((await mcp.call(name, input)).text);
  return { ...stage, context, call };
}

const PROPOSAL = { summary: 'The cart works.', evidence: 'npm test passed' };

test('open work blocks a proposal, and only the user accepts it', async () => {
  const { context, call, relay, json } = await desk();
  const task = await postTask(context, { by: 'codex', to: 'claude', kind: 'handoff', text: 'Write the docs' });
  expect(await call('propose_final', PROPOSAL)).toMatchObject({ status: 'blocked' });
  expect((await relay(['team', 'accept'])).stderr).toContain('Write the docs');
  expect((await json('team', 'recover')).prompt).toContain(`Task ${task.id} for Claude Code is open`);
  await json('team', 'cancel', task.id);
  const { id } = await call('propose_final', PROPOSAL);
  expect((await relay(['team', 'accept'], { env: { CODEX_THREAD_ID: 'a' } })).stderr).toContain('does not run inside');
  expect((await relay(['team', 'status'])).stdout).toContain('The cart works.');
  expect(await json('team', 'accept')).toMatchObject({ id, decision: { by: 'human', verdict: 'accepted' } });
  expect((await call('task_state')).proposals).toMatchObject([{ id, verdict: 'accepted' }]);
});

test('a rejection reaches the proposer, and auto finality needs evidence', async () => {
  const { context, call, json } = await desk();
  await changePolicy(context, { finality: 'auto' });
  expect((await call('propose_final', { ...PROPOSAL, evidence: ' ' })).status).toBe('waiting for the user');
  await json('team', 'reject', '--reason', 'Run the tests.');
  expect((await json('team', 'status')).inbox).toMatchObject([
    { mail: { to: 'codex', text: expect.stringContaining('Run the tests.') } },
  ]);
  expect((await call('propose_final', PROPOSAL)).status).toBe('accepted');
});

test('presets bound the history, an id gives it whole, and unread mail is not shown twice', async () => {
  const { context, call, json } = await desk();
  const text = 'word '.repeat(1000);
  const notes = [];
  for (let count = 0; count < 10; count++) notes.push(await call('append_note', { text }));
  await postMessage(context, { by: 'claude', to: 'codex', text: 'For your inbox' });
  await json('team', 'set', 'usage', 'STRICT');
  const { entries } = await call('read_context');
  expect(entries).toHaveLength(8);
  expect(entries[0].text.length).toBeLessThan(200);
  expect(JSON.stringify(entries)).not.toContain('For your inbox');
  expect((await call('read_context', { id: notes[0].id })).text).toBe(text);
  await postTask(context, { by: 'claude', to: 'codex', kind: 'handoff', text: 'A task' });
  expect((await call('task_state')).open_tasks).toMatchObject([{ ask: 'Unread. Call get_messages.' }]);
  await json('team', 'set', 'usage', 'off');
  expect((await call('read_context')).entries[0].text).toBe(text);
});

test('entries are redacted and clean, and clearing is a dry run unless applied', async () => {
  const { call, relay, json, read } = await desk();
  const key = fakeAnthropicKey();
  const artifact = { kind: 'test_report', title: `\x1b[31m${key}`, summary: key, status: 'timed_out', evidence: [key] };
  const { id } = await call('record_artifact', artifact);
  const { stdout } = await relay(['ledger', 'list', '--type', 'artifact', '--from', 'Codex']);
  expect(stdout).toMatch(/artifact +codex +\[timed_out\] \[REDACTED/);
  expect(await json('ledger', 'clear')).toMatchObject({ applied: false, dropped: 1 });
  expect(await json('ledger', 'show', id)).toMatchObject({ by: 'codex' });
  const { archive } = await json('ledger', 'clear', '--apply');
  const archived = read(join(archive, readdirSync(archive)[0]));
  expect(archived).toContain(id);
  expect(archived).not.toMatch(new RegExp(`${key}|u001b`));
  expect(await json('ledger', 'list')).toEqual([]);
});

test('the allow list limits the tools, and a misspelt one is an error', async () => {
  const stage = scene();
  const mcp = await connectMcp(stage, 'claude', { env: { RELAY_MCP_TOOLS: 'recall, Task_State' } });
  expect((await mcp.tools()).map(({ name }) => name).sort()).toEqual(['recall', 'task_state']);
  expect(await stage.relay(['mcp', '--agent', 'claude', '--tools', 'recal'])).toMatchObject({ exitCode: 2 });
});

// Longer than a wait on the terminal, whose own error shows the screen.
describe.skipIf(missing('terminal'))('the policy', { timeout: 90_000 }, () => {
  test('gives power only when a person confirms, and takes it back from anywhere', async () => {
    const stage = scene();
    const policy = async () => (await stage.json('team')).policy;
    const grant = ['team', 'autonomy', 'on'];
    expect((await stage.relay(grant)).stderr).toContain('needs your confirmation');
    await (
      await openTerminal(stage, process.execPath, [cli, ...grant], { env: { CLAUDECODE: '1' } })
    ).waitForText('does not run inside');
    expect(await policy()).toMatchObject({ autonomy: false, act: false });
    const terminal = await openTerminal(stage, process.execPath, [cli, ...grant]);
    await terminal.waitForText('Set autonomy to on');
    await terminal.press('Enter');
    expect(await terminal.waitForExit()).toBe(0);
    expect((await policy()).autonomy).toBe(true);
    await stage.relay(['team', 'set', 'autonomy', 'off', 'read-only', 'on'], { env: { CLAUDECODE: '1' } });
    expect(await policy()).toMatchObject({ autonomy: false, read_only: true });
    expect((await stage.relay(['team', 'set', 'read_only', 'off'])).exitCode).toBe(1);
    expect((await stage.relay(['team', 'set', 'worker_queue', '-1'])).exitCode).toBe(2);

    stage.write(policyPath(await openContext(stage.host, stage.project)), '{"v":1,"read_only":tru');
    const { exitCode, signal, stderr } = await stage.relay(['team', 'status']);
    expect([exitCode, signal, stderr]).toEqual([1, undefined, expect.stringContaining('policy.json')]);
  });
});

test.each(['Human', 'relay', 'codex → human'])('no agent is served under the name "%s"', async (name) => {
  const { exitCode, stderr } = await scene().relay(['mcp', '--agent', name]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('cannot name an agent')]);
});
