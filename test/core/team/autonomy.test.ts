import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Autopilot } from '../../../src/core/app/autopilot';
import { announce } from '../../../src/core/system/presence';
import { setAttached } from '../../../src/core/team/rules/activation';
import { flightsFolder } from '../../../src/core/team/autonomy/folders';
import { nudge, nudgeGates } from '../../../src/core/team/autonomy/nudge';
import { explainAutonomy, runPass } from '../../../src/core/team/autonomy/scanner';
import { proposeFinal } from '../../../src/core/team/board/finality';
import { seatsFolder } from '../../../src/core/team/pair/members';
import { readOverview } from '../../../src/core/team/board/overview';
import { changePolicy } from '../../../src/core/team/rules/policy';
import { cancelTask, postNote, postTask } from '../../../src/core/team/mail/post';
import { record, recordFact } from '../../../src/core/team/record';
import { readTeam } from '../../../src/core/team/state';
import { FAILED_CHECK, idleProject } from '../../rig/autonomy.mjs';
import { scene } from '../../rig/scene.mjs';

const closed = (gates) => gates.filter(({ passes }) => !passes).map(({ gate }) => gate);
const set =
  (change) =>
  ({ context }) =>
    changePolicy(context, change);
const spend =
  (purpose, bill) =>
  ({ context }) =>
    recordFact(context, { type: 'job', by: 'relay', agent: 'claude', state: 'done', pid: 1, purpose, ...bill });

function busyClaude({ story, write, home }) {
  const { id } = story().user('Build it.').call('Bash', { command: 'make' });
  write(join(home, `.claude/sessions/${process.pid}.json`), JSON.stringify({ sessionId: id, status: 'busy' }));
}

const SHARED = [
  ['autonomy', set({ autonomy: false })],
  ['trust', ({ context }) => (context.trusted = false)],
  ['attached', ({ context }) => setAttached(context, false)],
  ['both_idle', busyClaude],
  ['both_idle', set({ idle_seconds: 600 })],
  ['single_flight', ({ context }) => announce(flightsFolder(context), '')],
  ['workers', set({ workers: false })],
  ['consent', set({ delegate_to: [] })],
];

describe.each([
  [
    'workers',
    { scanner: 'act' },
    [
      ['scanner', set({ scanner: 'suggest' })],
      ['idle_budget_tokens', spend('idle', { tokens: 110_000 })],
      ['idle_budget_usd', spend('evaluation', { usd: 0.95 })],
    ],
  ],
  [
    'write',
    { act: true, act_budget_usd: 1 },
    [
      ['act', set({ act: false, scanner: 'suggest' })],
      ['act_budget_usd', set({ act_budget_usd: 0 })],
      ['act_budget_usd', spend('write', { usd: 0.95 })],
      ['permission', set({ read_only: true })],
      ['permission', set({ codex_may: ['read', 'shell'] })],
      ['containment', ({ git }) => git('update-ref', '-d', 'HEAD')],
    ],
  ],
])('the gates of %s', (deed, policy, own) => {
  async function pass(change, stage) {
    const project = await idleProject(policy, { stage });
    project.standInWorker();
    await change(project);
    const gates = closed((await explainAutonomy(project.context)).gates[deed]);
    await runPass(project.context);
    return { gates, runs: project.runs() };
  }

  test('all open, one worker runs', async () => {
    const sandbox = deed === 'write' ? 'workspace-write' : 'read-only';
    expect(await pass(() => {})).toEqual({ gates: [], runs: [expect.stringContaining(`--sandbox=${sandbox}`)] });
  });

  test.each([...SHARED, ...own])('%s alone refuses', async (gate, change) => {
    expect(await pass(change)).toEqual({ gates: [gate], runs: [] });
  });

  if (deed !== 'write') return;
  test("containment alone refuses when Relay's home is in the project", async () => {
    const stage = scene();
    stage.env.RELAY_HOME = join(stage.project, '.relay');
    expect(await pass(() => {}, stage)).toEqual({ gates: ['containment'], runs: [] });
  });
});

test.each([
  ['off', 0, 0, 0],
  ['suggest', 1, 0, 0],
  ['ask', 1, 1, 0],
  ['act', 1, 0, 2],
])('scanner %s records %i, asks %i and runs %i, however many supervisors pass', async (scanner, ...expected) => {
  const { context, standInWorker, runs } = await idleProject({ scanner, idle_fleet: 2 });
  standInWorker();
  await Promise.allSettled([runPass(context), runPass(context)]);
  await runPass(context);
  const { tasks, inbox } = readTeam(context);
  expect([tasks.length, inbox.filter(({ mail }) => mail.to === 'human').length, runs().length]).toEqual(expected);
});

test('each find goes when its cause does', async () => {
  const { context, write, git } = await idleProject({ scanner: 'suggest' });
  const kinds = async () => (await explainAutonomy(context)).finds.map(({ kind }) => kind);
  expect(await kinds()).toEqual(['failed_check_no_followup']);
  await runPass(context);
  const task = await postTask(context, { by: 'claude', to: 'codex', kind: 'handoff', text: 'Fix it' });
  write('cart.js', 'export const total = 1;\n');
  expect(await kinds()).toEqual([]);
  await runPass(context);
  expect(readTeam(context).tasks.map(({ status }) => status)).toEqual(['done', 'open']);
  await postNote(context, { by: 'codex', text: 'Fixed.', about: [task.id] });
  expect(await kinds()).toEqual(['dirty_tree_finalizable']);
  await proposeFinal(context, { by: 'codex', text: 'Done.', evidence: ['Trust me.'] });
  expect(await kinds()).toEqual(['claimed_complete_unverified']);
  await record(context, { ...FAILED_CHECK, status: 'passed' });
  git('commit', '-am', 'Fix');
  expect(await kinds()).toEqual([]);
});

test('a check counts however many artifacts have come since', async () => {
  const { context } = await idleProject({ scanner: 'suggest' });
  const asks = async () => {
    for (let count = 0; count < 300; count++)
      recordFact(context, { ...FAILED_CHECK, kind: 'patch_summary', title: `Patch ${count}`, status: 'passed' });
    return (await explainAutonomy(context)).finds.map(({ ask }) => ask);
  };
  await record(context, { ...FAILED_CHECK, title: 'npm run lint' });
  expect(await asks()).toEqual([expect.stringContaining('npm run lint')]);
  await record(context, { ...FAILED_CHECK, kind: 'command_log', title: 'npm run lint', status: 'passed' });
  expect(await asks()).toEqual([expect.stringContaining('npm test')]);
  await record(context, { ...FAILED_CHECK, title: 'All the tests', status: 'passed' });
  await record(context, { ...FAILED_CHECK, kind: 'command_log', title: 'ls', status: 'passed' });
  await proposeFinal(context, { by: 'codex', text: 'Done.', evidence: ['The tests pass.'] });
  expect(await asks()).toEqual([]);
});

test("a failure that only an agent's session shows is found", async () => {
  const { context, story } = await idleProject({ scanner: 'suggest' }, { failure: false });
  const session = story().user('Test it.').fail('npm test', 'FAIL cart.test.js').say('It fails.');
  expect((await explainAutonomy(context)).finds).toMatchObject([
    { owner: 'claude', evidence: expect.stringContaining('FAIL') },
  ]);
  session.pass('npm test').say('It passes.');
  expect((await explainAutonomy(context)).finds).toEqual([]);
});

test('a suggestion that the user dismissed is not worked on', async () => {
  const { context, standInWorker, runs } = await idleProject({ scanner: 'suggest' });
  standInWorker();
  await runPass(context);
  await cancelTask(context, readTeam(context).tasks[0].id);
  await changePolicy(context, { scanner: 'act' });
  await runPass(context);
  expect(runs()).toEqual([]);
});

describe('ask-for-work', () => {
  async function pairWith(policy, states = { claude: 'busy', codex: 'idle' }) {
    const { context } = await idleProject(policy, { failure: false });
    const look = async () => {
      const overview = await readOverview(context);
      return { ...overview, members: overview.members.map((member) => ({ ...member, state: states[member.agent] })) };
    };
    const read = () =>
      recordFact(context, {
        type: 'receipt',
        by: 'codex',
        state: 'read',
        about: readTeam(context).inbox.map(({ mail }) => mail.id),
      });
    return {
      context,
      read,
      tell: async () => nudge(context, await look()),
      closed: async () => closed(nudgeGates(context, await look())),
    };
  }

  test.each([
    ['autonomy', { autonomy: false }],
    ['ask_for_work', { ask_for_work: false }],
    ['coordinator_busy', {}, { claude: 'idle', codex: 'idle' }],
    ['peer_idle', {}, { claude: 'busy', codex: 'connected' }],
  ])('%s alone refuses', async (gate, policy, states = undefined) => {
    const pair = await pairWith(policy, states);
    expect([await pair.closed(), await pair.tell()]).toEqual([[gate], undefined]);
  });

  test('goes to Claude when Codex coordinates', async () => {
    const { context, tell } = await pairWith({ coordinator: 'codex' }, { claude: 'idle', codex: 'busy' });
    expect(await tell()).toMatchObject({ kind: 'idle_ask_for_work' });
    expect(readTeam(context).inbox).toMatchObject([{ mail: { to: 'claude', by: 'relay' } }]);
  });

  test('comes once a stretch, and not within the cooldown', async () => {
    const { context, tell, read, closed } = await pairWith({ ask_cooldown_seconds: 0 });
    expect(await tell()).toBeDefined();
    read();
    expect([await closed(), await tell()]).toEqual([['once_a_stretch'], undefined]);
    const { id } = await postTask(context, { by: 'claude', to: 'codex', kind: 'handoff', text: 'Docs' });
    read();
    await postNote(context, { by: 'codex', text: 'Done.', about: [id] });
    await changePolicy(context, { ask_cooldown_seconds: 300 });
    expect([await closed(), await tell()]).toEqual([['cooldown'], undefined]);
    context.host.now = () => new Date(Date.now() + 301_000);
    expect(await tell()).toBeDefined();
  });
});

test('a newer find replaces the last of its kind, and a cancelled one gives way to the next', async () => {
  const { context, write } = await idleProject({ scanner: 'suggest' });
  const open = () => readTeam(context).tasks.filter(({ status }) => status === 'open');
  write('cart.js', 'export const total = 1;\n');
  await runPass(context);
  await record(context, { ...FAILED_CHECK, title: 'npm run lint' });
  await runPass(context);
  expect(open()).toMatchObject([{ text: expect.stringContaining('lint') }]);
  await cancelTask(context, open()[0].id);
  await runPass(context);
  expect(open()).toMatchObject([{ reason: 'dirty_tree_finalizable' }]);
});

test('the supervisor looks less often while nothing changes, and soon again when something does', async () => {
  const { context } = await idleProject({});
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  onTestFinished(() => vi.useRealTimers());
  const pilot = new Autopilot({ refresh: () => pilot.review(context), onError: expect.unreachable });
  const nextWait = async () => {
    while (vi.getTimerCount() === 0) await setImmediate();
    const began = Date.now();
    vi.advanceTimersToNextTimer();
    return (Date.now() - began) / 1000;
  };
  pilot.review(context);
  for (const seconds of [3, 6, 12, 24, 48, 60, 60]) expect(await nextWait()).toBe(seconds);
  pilot.review(context);
  expect(await nextWait()).toBe(3);
  await pilot.close();
});

test('advice stops waking an owner whose check fails again and again', async () => {
  const { context, standInWorker } = await idleProject({ scanner: 'act', max_exchanges: 2 }, { failure: false });
  announce(seatsFolder(context), JSON.stringify({ v: 1, agent: 'codex', state: 'idle', pid: process.pid }));
  standInWorker();
  for (const round of [1, 2, 3]) {
    await record(context, FAILED_CHECK);
    expect(await runPass(context), `round ${round}`).toHaveLength(2);
  }
  expect(readTeam(context).inbox).toHaveLength(2);
});
