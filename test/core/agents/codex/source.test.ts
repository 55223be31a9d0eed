import { mkdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { codexSource } from '../../../../src/core/agents/codex/source';
import { createDesk, fixture, jsonl } from '../../session/reading';
import { asked, call, item, meta, NOW, output } from './records';

const rollout = (home: string, id: string) =>
  join(home, 'sessions/2027/01/02', `rollout-2027-01-02T17-00-00-${id}.jsonl`);
const compressed = readFileSync(fixture('codex/0.177-tui-usage-limit.jsonl.zst'));

test("finds the project's sessions under CODEX_HOME, without subagents", () => {
  const { sandbox, sessionsOf } = createDesk();
  const home = join(sandbox.root, 'moved');
  Object.assign(sandbox.env, { CODEX_HOME: home });
  sandbox.write(rollout(home, 'own'), jsonl([meta(sandbox.project), asked('Go')]));
  sandbox.write(rollout(home, 'other'), jsonl([meta(join(sandbox.root, 'other/shop'))]));
  sandbox.write(rollout(home, 'child'), jsonl([meta(sandbox.project, { source: { subagent: 'review' } })]));
  expect(sessionsOf().map(({ id }) => id)).toEqual(['own']);
});

test('lists a compressed rollout', async () => {
  const { sandbox } = createDesk();
  sandbox.write(`${rollout(join(sandbox.home, '.codex'), 'cold')}.zst`, compressed);
  const { stdout } = await sandbox.relay(['--json', 'sessions']);
  expect(JSON.parse(stdout)).toMatchObject([{ agent: 'codex', limit: { kind: 'usage' } }]);
});

test('names a compressed rollout that is cut short', async () => {
  const { sandbox, read } = createDesk();
  const path = sandbox.write('cut.jsonl.zst', compressed.subarray(0, -100));
  await expect(async () => read(path)).rejects.toThrow(/cut\.jsonl\.zst: its zstd data is cut short/);
});

test('an unreadable rollout is an error only when it could be the newest session', () => {
  const { sandbox, sessionsOf } = createDesk();
  const home = join(sandbox.home, '.codex');
  const own = sandbox.write(rollout(home, 'own'), jsonl([meta(sandbox.project)]));
  utimesSync(sandbox.write(`${rollout(home, 'corrupt')}.zst`, 'This is not compressed data.'), 2000, 2000);
  expect(sessionsOf().map(({ id }) => id)).toEqual(['own']);
  utimesSync(own, 1000, 1000);
  expect(sessionsOf).toThrow(/corrupt\.jsonl\.zst/);
});

test("reads the edits of subagents at any depth, but not the history that they inherit, nor another's", async () => {
  const { sandbox } = createDesk();
  const home = join(sandbox.home, '.codex');
  const edit = (name) => item('FileChange', { id: name, changes: { [join(sandbox.project, name)]: {} } });
  const spawn = (id, parent_thread_id, ...records) => {
    const head = { source: { subagent: { thread_spawn: { parent_thread_id } } }, subagent_history_start_ordinal: 3 };
    const inherited = [call('c', 'apply_patch', { input: '*** Add File: inherited.js' }), output('c', 'Done')];
    const all = [meta(sandbox.project, head), ...inherited, ...records].map((each, ordinal) => ({ ...each, ordinal }));
    sandbox.write(rollout(home, id), jsonl(all));
  };
  sandbox.write(`${rollout(home, 'corrupt')}.zst`, 'This is not compressed data.');
  spawn('a-grandchild', 'child', edit('deep.js'));
  spawn('child', 'own', edit('near.js'));
  spawn('stranger', 'other', edit('far.js'));
  const own = sandbox.write(rollout(home, 'own'), jsonl([meta(sandbox.project), asked('Go')]));
  for (const file of [own, rollout(home, 'child'), rollout(home, 'a-grandchild'), rollout(home, 'stranger')])
    utimesSync(file, NOW + 60, NOW + 60);
  const { stdout } = await sandbox.relay(['handoff', '--dry-run', '--session', 'own']);
  expect(stdout.match(/\w+\.js\b/g).sort()).toEqual(['deep.js', 'near.js']);
});

test("opens other projects' sessions once, and again only after they change", () => {
  const { sandbox, sessionsOf } = createDesk();
  const [home, elsewhere] = [join(sandbox.home, '.codex'), join(sandbox.root, 'elsewhere')];
  const write = (id: string, cwd: string, seconds: number) =>
    utimesSync(sandbox.write(rollout(home, id), jsonl([meta(cwd)])), seconds, seconds);
  const ids = () => sessionsOf().map(({ id }) => id);
  write('own', sandbox.project, 1);
  for (let index = 0; index < 300; index++) write(`other-${index}`, elsewhere, 1000 + index);
  expect(ids()).toEqual(['own']);

  const header = vi.spyOn(codexSource, 'header');
  onTestFinished(() => header.mockRestore());
  expect(ids()).toEqual(['own']);
  expect(header.mock.calls.length).toBeLessThan(150);
  mkdirSync(elsewhere);
  expect(sessionsOf(elsewhere)).toHaveLength(300);
  write('other-7', sandbox.project, 2);
  expect(ids()).toEqual(['other-7', 'own']);
});
