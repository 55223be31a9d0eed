import { join } from 'node:path';
import { runnerImport } from 'vite';
import { connectMcp } from '../rig/mcp-client.mjs';
import { repository } from '../rig/paths.mjs';
import { narration } from './filler.mjs';
import { reseed } from './random.mjs';
import { HOOKS, inSandbox, median } from './timing.mjs';

const SIZES = [100, 100_000];
const TARGET = 1.5;

const load = async (path) => (await runnerImport(join(repository, 'src/core', path))).module;

/** Yields `{work, ms, yardstick, ratio, target}` rows. Each compares two projects that take turns. */
export function timeLedger() {
  return inSandbox((small) => inSandbox((large) => compare([small, large])));
}

async function* compare(benches) {
  const [{ recordFact }, { unreadOf }] = await Promise.all(['team/record.ts', 'team/inboxes.ts'].map(load));
  const sides = await Promise.all(benches.map((bench, side) => fill(bench, SIZES[side])));
  const time = async (work, act, { target, runs = 9, before } = {}) => {
    const times = [[], []];
    for (let run = 0; run < runs; run++) {
      for (const [index, side] of sides.entries()) {
        await before?.(side);
        const started = performance.now();
        const result = await act(side);
        times[index].push(performance.now() - started);
        if (result?.failed) throw new Error(`${work} failed: ${result.text}`);
      }
    }
    const [base, ms] = times.map(median);
    return { work: `100,000 entries: ${work}`, ms, yardstick: 'of 100', ratio: ms / base, target };
  };
  const note = ({ place }) => recordFact(place, { type: 'note', by: 'claude', text: narration() });
  const command = (args, target) => time(args.join(' '), ({ run }) => run(args), { target, before: note });

  yield await time('team status, with no snapshot', ({ run }) => run(['team', 'status']), { runs: 1 });
  yield await time('append, in process', note, { target: TARGET, runs: 99 });
  yield await time('inbox, in process', ({ place }) => unreadOf(place, 'codex'), {
    target: TARGET,
    runs: 199,
    before: note,
  });
  yield await command(['team', 'note', 'Noted.'], TARGET);
  yield await command(['team', 'inbox'], TARGET);
  for (const args of [['team', 'status'], ['ledger', 'list'], ['history'], ['stats']]) yield await command(args);

  for (const side of sides)
    [side.claude, side.codex] = await Promise.all(['claude', 'codex'].map((agent) => connectMcp(side, agent)));
  const send = ({ claude }) => claude.call('reply', { text: narration() });
  const receive = ({ codex }) => codex.call('get_messages');
  yield await time('MCP append_note', ({ claude }) => claude.call('append_note', { text: narration() }), {
    target: TARGET,
    runs: 31,
  });
  yield await time('MCP get_messages', receive, { target: TARGET, runs: 9, before: send });
  for (const [event, input] of Object.entries(HOOKS))
    yield await time(`hook, ${event}`, ({ run }) => run(['hook'], { input }));
}

async function fill(bench, count) {
  const [{ openProject }, { ledgerOf }, { appendEntry }] = await Promise.all(
    ['system/project.ts', 'team/place.ts', 'ledger/ledger.ts'].map(load),
  );
  const { home, env, project } = bench.sandbox;
  bench.commitAll();
  bench.generate({ mb: 0.15 });
  bench.run(['status']);
  const place = {
    host: { home, env, platform: process.platform, now: () => new Date() },
    project: openProject(project),
  };
  const folder = ledgerOf(place);
  reseed('ledger');
  for (let round = 0, written = 0; written < count; round++) {
    const at = new Date(Date.now() - (count - written) * 10_000).toISOString();
    for (const entry of entriesOf(round, project)) appendEntry(folder, { id: `e${++written}`, at, ...entry });
  }
  return { ...bench, place };
}

/** A task, its answer and a review, with a handoff now and then. */
function entriesOf(round, root) {
  const [task, answer, job, handoff] = ['t', 'm', 'j', 'h'].map((kind) => kind + String(round).padStart(9, '0'));
  const receipts = (by, id) => ['sending', 'read'].map((state) => ({ type: 'receipt', by, about: [id], state }));
  const review = { type: 'job', id: job, by: 'human', purpose: 'review', agent: 'codex', pid: 1 };
  const team = [
    { type: 'task', id: task, by: 'claude', to: 'codex', kind: 'handoff', text: narration() },
    ...receipts('codex', task),
    { type: 'message', id: answer, by: 'codex', to: 'claude', about: [task], text: narration() },
    ...receipts('claude', answer),
    { ...review, state: 'queued' },
    { ...review, state: 'done', tokens: 9000, usd: 0.03 },
    { type: 'artifact', by: 'codex', kind: 'test_report', title: 'npm test', text: narration(), status: 'passed' },
    { type: 'note', by: 'claude', text: narration() },
  ].map((entry) => ({ team: 'default', ...entry }));
  if (round % 10 > 0) return team;
  return [
    ...team,
    {
      type: 'handoff',
      id: handoff,
      root,
      task: narration(),
      tokens: 2000,
      template: 'full',
      trigger: 'manual',
      redactions: 0,
    },
    { type: 'attempt', id: `${handoff}0`, agent: 'ollama', label: 'Ollama', state: 'advised', ms: 4000 },
  ];
}
