import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRunning } from '../../../src/core/system/processes';
import { clearLedger } from '../../../src/core/team/board/compaction';
import { readTeam } from '../../../src/core/team/state';
import { answerOf } from '../../../src/core/team/workers/answers';
import { workerGates } from '../../../src/core/team/workers/gates';
import { committedToday, readPool } from '../../../src/core/team/workers/pool';
import { runJob } from '../../../src/core/team/workers/run';
import { connectMcp } from '../../rig/mcp-client.mjs';
import { fakeAnthropicKey } from '../../rig/secrets.mjs';
import { workerScene } from '../../rig/workers.mjs';

const ask = (prompt, target = 'codex', ...flags) => [
  'headless',
  'run',
  '--target',
  target,
  '--prompt',
  prompt,
  ...flags,
];
const job = (prompt = 'Hello.', more = {}) => ({ agent: 'codex', prompt, by: 'human', purpose: 'headless', ...more });
const eventually = (read) => expect.poll(read, { timeout: 20_000 });
const closedGates = (error) => error.gates.map(({ gate }) => gate);
const alive = (stage) => stage.runs().flatMap(({ pids, keeper }) => [...pids, keeper].filter(isRunning));

describe('relay headless', () => {
  test('redacts the prompt and the answer, keeps the answer whole, and passes on only allowed variables', async () => {
    const stage = await workerScene();
    const key = fakeAnthropicKey();
    const long = 'A long answer. '.repeat(20_000);
    stage.answer('codex', `${long}\x1b[31m${key}`);
    const file = stage.write('ask.txt', `\ufeffIs ${key} safe?\r\nSay so.`);
    const env = {
      OPENAI_API_KEY: 'own',
      ANTHROPIC_API_KEY: 'other',
      GITHUB_TOKEN: 'x',
      CODEX_THREAD_ID: 't',
      NODE_PATH: 'x',
    };

    const ran = await stage.relay(['headless', 'run', '--target', ' Codex', '--prompt-file', file, '--json'], { env });

    const { id, answer, ...result } = JSON.parse(ran.stdout);
    expect(result).toMatchObject({ ok: true, agent: 'codex', state: 'done', tokens: 1000, estimated: true });
    expect(answer).toMatch(/^(A long answer\. ){20000}\[REDACTED:[\w-]+\]$/);
    const [run] = stage.runs();
    expect(run.prompt).toMatch(/\n\nIs \[REDACTED:[\w-]+\] safe\?\nSay so\.$/);
    expect(run.env).toMatchObject({ OPENAI_API_KEY: 'own', RELAY_WORKER: '1' });
    expect(Object.keys(env).filter((name) => name in run.env)).toEqual(['OPENAI_API_KEY']);
    expect((await stage.relay(['headless', 'show', id])).stdout).toBe(`${answer}\n`);
    expect(readTeam(stage.context).artifacts).toMatchObject([
      { kind: 'headless_result', status: 'passed', data: { job: id } },
    ]);
    const stored = readdirSync(stage.state(), { recursive: true }).map((name) => stage.state(name));
    expect(stored.filter((path) => statSync(path).isFile() && stage.read(path).includes(key))).toEqual([]);
  });

  test('fans out at once, and exits with 1 if any target fails', async () => {
    const stage = await workerScene();
    const { child } = stage.background(ask('UNTIL both', 'codex,claude', '--target', 'opencode', '--json'));
    await eventually(() => stage.runs().length).toBe(2);
    stage.release('both');

    const { exitCode, stdout } = await child;

    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject([
      { ok: true, answer: 'I am codex.' },
      { ok: true, answer: 'I am claude.', usd: 0.25, estimated: false },
      { ok: false, agent: 'opencode', state: 'refused', gates: [{ gate: 'installed', passes: false }] },
    ]);
  });

  test('names the cause of a crash, without its secrets', async () => {
    const stage = await workerScene();
    stage.write(join(stage.home, 'stderr'), `Bad key ${fakeAnthropicKey()}`);
    const { exitCode, stderr } = await stage.relay(ask('CRASH'));
    expect(exitCode).toBe(1);
    expect(stderr).toContain('Codex: failed: it exited with code 3: Bad key [REDACTED');
  });

  test('refuses wrong usage before it starts anything', async () => {
    const stage = await workerScene();
    const start = ['headless', 'run', '--target', 'codex'];
    const huge = stage.write('huge.txt', 'x'.repeat(600_000));
    const cases = [
      [start, 'Give --prompt or --prompt-file'],
      [ask(' '), 'The prompt is empty'],
      [ask('Hi', 'codex,gemini'), '"gemini" cannot run as a worker'],
      [ask('Hi', 'codex', '--timeout', 'soon'), 'Give milliseconds'],
      [ask('Hi', 'codex', '--timeout', '2h'), 'from 1 ms to 1 hour'],
      [[...start, '--prompt-file', 'absent.txt'], 'absent.txt cannot be used'],
      [[...start, '--prompt-file', huge], 'more than 500000 characters'],
    ];
    for (const [args, message] of cases) {
      expect(await stage.relay(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
    }
    expect(await stage.relay(['headless', 'show', '../policy'])).toMatchObject({ exitCode: 1, stdout: '' });
    expect(stage.runs()).toEqual([]);
  });
});

describe('the pool', () => {
  test('runs the jobs of several processes in their order, and refuses one past the queue', async () => {
    const stage = await workerScene({ worker_concurrency: 2, worker_queue: 2 });
    const names = ['first', 'second', 'third', 'fourth'];
    const children = [];
    for (const name of names) {
      children.push(stage.background(ask(`UNTIL ${name}`)).child);
      await eventually(() => readPool(stage.context).jobs.length).toBe(children.length);
    }
    const states = () => readPool(stage.context).jobs.map(({ label, state }) => `${label.slice(6)} ${state}`);
    await eventually(() => stage.runs().length).toBe(2);
    expect(await runJob(stage.context, job()).catch(closedGates)).toEqual(['worker_queue']);
    expect(states()).toEqual(['first running', 'second running', 'third queued', 'fourth queued']);

    stage.release('second');
    await eventually(states).toEqual(['first running', 'third running', 'fourth queued']);
    children[3].kill('SIGINT');
    expect(await children[3]).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('cancelled') });

    names.forEach(stage.release);
    expect((await Promise.all(children)).map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 1]);
    expect(committedToday(stage.context).tokens).toBe(3000);
  });

  test('switching a kind of worker off ends its jobs, and switching workers off ends the rest', async () => {
    const stage = await workerScene({ worker_concurrency: 2 });
    const codex = runJob(stage.context, job('UNTIL never'));
    const claude = runJob(stage.context, job('UNTIL never', { agent: 'claude', by: 'claude' }));
    await eventually(() => stage.runs().length).toBe(2);
    const states = () => readPool(stage.context).jobs.map(({ agent, state }) => `${agent} ${state}`);

    await stage.json('team', 'set', 'worker_kinds', 'claude', 'worker_budget_usd', '0');
    await eventually(states).toEqual(['claude running']);
    expect((await codex).job).toMatchObject({ state: 'cancelled', reason: 'Codex was switched off as a worker' });
    await stage.json('team', 'workers', 'off');
    expect((await claude).job).toMatchObject({ state: 'cancelled', reason: 'workers were switched off' });
    await eventually(() => alive(stage)).toEqual([]);
  });

  test('a timeout ends the whole tree, and the run is not free', async () => {
    const stage = await workerScene();
    const { exitCode, stdout } = await stage.relay(
      ask('STUBBORN ESCAPING UNTIL never', 'codex', '--timeout', '5s', '--json'),
    );
    const result = JSON.parse(stdout);
    expect({ exitCode, ...result }).toMatchObject({ exitCode: 1, state: 'timed_out', estimated: true });
    expect(Math.min(result.tokens, result.usd)).toBeGreaterThan(0);
    expect(stage.runs()[0].pids).toHaveLength(3);
    await eventually(() => alive(stage)).toEqual([]);
  });

  test('a killed process leaves no worker running, frees its slot, and is charged once', async () => {
    const stage = await workerScene({ worker_concurrency: 1 });
    const { child } = stage.background(ask('STUBBORN ESCAPING UNTIL never'));
    await eventually(() => stage.runs().length).toBe(1);
    const held = committedToday(stage.context).tokens;
    const next = runJob(stage.context, job());
    await eventually(() => readPool(stage.context).jobs.length).toBe(2);

    child.kill('SIGKILL');

    expect((await next).job.state).toBe('done');
    await eventually(() => alive(stage)).toEqual([]);
    expect(readTeam(stage.context).jobs[0]).toMatchObject({
      state: 'failed',
      reason: 'its process ended',
      estimated: true,
    });
    expect(held).toBeGreaterThan(0);
    expect(committedToday(stage.context).tokens).toBe(held + 1000);
  });

  test('nothing is left when a worker leaves a child behind, or its keeper is killed', async () => {
    const stage = await workerScene();
    expect((await runJob(stage.context, job('STUBBORN'))).job.state).toBe('done');
    const second = runJob(stage.context, job('STUBBORN UNTIL never'));
    await eventually(() => stage.runs().length).toBe(2);
    process.kill(stage.runs()[1].keeper, 'SIGKILL');
    expect((await second).job).toMatchObject({ state: 'failed', reason: 'it was killed', estimated: true });
    await eventually(() => alive(stage)).toEqual([]);
  });

  test('budgets count every vendor, outlast a cleared ledger, stop a queued job, and start afresh each day', async () => {
    const stage = await workerScene({ worker_concurrency: 1, worker_budget_usd: 0.25 });
    const first = runJob(stage.context, job('UNTIL go', { agent: 'claude' }));
    await eventually(() => stage.runs().length).toBe(1);
    const second = runJob(stage.context, job());
    await eventually(() => readPool(stage.context).jobs.length).toBe(2);
    stage.release('go');
    expect((await second).job).toMatchObject({ state: 'failed', reason: expect.stringContaining('worker_budget_usd') });

    await clearLedger(stage.context, true);
    expect(await stage.relay(ask('Hi'))).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('$0.25 of') });
    expect(answerOf(stage.context, (await first).job.id)).toBe('I am claude.');
    const tomorrow = { ...stage.context, host: { ...stage.host, now: () => new Date(Date.now() + 86_400_000) } };
    expect((await runJob(tomorrow, job())).job.state).toBe('done');
    expect(stage.runs()).toHaveLength(2);
  });
});

describe('the gates', () => {
  test.each([
    ['workers', { workers: false }],
    ['worker_kinds', { worker_kinds: ['claude'] }],
    ['worker_budget_tokens', { worker_budget_tokens: 0 }],
    ['worker_budget_usd', { worker_budget_usd: 0 }],
    ['recursion', {}, { RELAY_WORKER: '1' }],
    ['consent', {}, { CLAUDECODE: '1' }],
  ])('%s alone stops the CLI', async (gate, policy, env) => {
    const stage = await workerScene(policy);
    const { exitCode, stdout } = await stage.relay(ask('Hi', 'codex', '--json'), { env });
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout).gates).toEqual([
      { gate, passes: false, detail: expect.any(String), fix: expect.any(String) },
    ]);
    expect(stage.runs()).toEqual([]);
  });

  test('nothing runs in an untrusted folder, and only Codex can be let write', async () => {
    const stage = await workerScene();
    await expect(runJob({ ...stage.context, trusted: false }, job())).rejects.toMatchObject({ code: 'untrusted' });
    const write = job('Edit.', { purpose: 'write' });
    await expect(runJob(stage.context, write)).rejects.toThrow('a folder of its own');
    await expect(runJob(stage.context, { ...write, agent: 'claude', cwd: stage.bin })).rejects.toThrow(
      'cannot be confined',
    );
    expect(stage.runs()).toEqual([]);
  });

  test.each([
    ['the switch', (stage) => stage.set({ delegate_to: ['claude'] })],
    ['the config', (stage) => (stage.context.config.priority = ['claude'])],
    ['a session in the project', (stage) => stage.story().user('Build the cart.').say('Done.')],
    ['a run by hand', (stage) => runJob(stage.context, job('Hi', { agent: 'claude' }))],
  ])('the user chooses a provider by %s', async (_, choose) => {
    const stage = await workerScene();
    stage.story({ cwd: stage.bin }).user('Another project.').say('Done.');
    const closed = async () =>
      (await workerGates(stage.context, { agent: 'claude', by: 'codex' })).filter(({ passes }) => !passes);
    expect(await closed()).toMatchObject([{ gate: 'consent' }]);
    await choose(stage);
    expect(await closed()).toEqual([]);
  });

  test("in a worker, Relay's hooks say nothing and its server has no tools", async () => {
    const stage = await workerScene();
    await stage.json('baton', 'init');
    const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd: stage.project });
    const env = { RELAY_WORKER: '1' };
    expect((await stage.relay(['hook'], { input })).stdout).not.toBe('');
    expect(await stage.relay(['hook'], { input, env })).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
    expect(await (await connectMcp(stage, 'codex', { env })).tools()).toEqual([]);
  });
});
