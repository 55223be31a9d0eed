import { appendFileSync, chmodSync, copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connectMcp } from '../rig/mcp-client.mjs';
import { repository } from '../rig/paths.mjs';
import { code } from './filler.mjs';
import { FORMATS, writeCodexSessionsElsewhere } from './formats.mjs';
import { reseed, uuid } from './random.mjs';
import { DRY_RUN, inSandbox, median, parseAllOf } from './timing.mjs';

const SESSIONS = 10_000;
const FILES = 100_000;

/** Yields rows like those of `timeCli`. */
export async function* timeScale({ mb }) {
  reseed(String(Date.now()));
  for (const agent of Object.keys(FORMATS)) yield* inSandbox((bench) => timeFormat(bench, agent, mb));
  yield* inSandbox(timeManySessions);
  yield* inSandbox(timeLargeRepository);
  yield* inSandbox(timeMcp);
}

function* timeFormat(bench, agent, mb) {
  const { jsonl, append } = FORMATS[agent](bench.sandbox, mb);
  const work = (how) => `handoff, ${agent}, ${mb} MB, ${how}`;
  bench.commitAll();
  const first = { before: bench.forget, runs: 3 };
  yield bench.against(parseAllOf(jsonl), work('never seen'), DRY_RUN, mb >= 200 ? 0.5 : undefined, first);
  bench.forget();
  yield { work: work('peak memory'), mib: bench.peakMib(DRY_RUN), target: 120 };
  yield bench.againstStart(work('seen before'), DRY_RUN, 2.5, { before: append, runs: 15 });
}

function* timeManySessions(bench) {
  const { file } = bench.generate({ mb: 0.15 });
  const time = (work, args, options) => bench.againstStart(work, args, undefined, { runs: 9, ...options });
  bench.commitAll();
  writeCodexSessionsElsewhere(bench.sandbox, SESSIONS);
  yield time('handoff behind 10,000 newer Codex sessions, first time', DRY_RUN, { before: bench.forget, runs: 3 });
  yield time('handoff behind 10,000 newer Codex sessions, after', DRY_RUN);
  for (let count = 1; count < SESSIONS; count++) copyFileSync(file, join(dirname(file), `${uuid()}.jsonl`));
  yield time('sessions over 10,000 of each, first time', ['sessions'], { before: bench.forget });
  yield time('sessions over 10,000 of each, after', ['sessions']);
  yield time('handoff among 10,000 of each', DRY_RUN);
  yield time('status among 10,000 of each', ['status']);
}

/** The yardstick is one `git status`, which has to look at every file too. */
async function* timeLargeRepository(bench) {
  const { sandbox } = bench;
  const fileAt = (index) => `packages/p${index % 100}/src/m${Math.floor(index / 100) % 50}/f${index}.ts`;
  const texts = Array.from({ length: 500 }, () => code(20).join('\n'));
  for (let index = 0; index < FILES; index++) sandbox.write(fileAt(index), texts[index % texts.length]);
  bench.commitAll();
  bench.generate({ mb: 1, limit: true });
  const script = (file, text) => chmodSync(sandbox.write(file, `#!/bin/sh\n${text}\n`), 0o755);
  script(join(sandbox.bin, 'codex'), `exec node '${join(repository, 'test/rig/stand-in-worker.cjs')}' codex "$@"`);
  script(join(sandbox.home, '.relay/plugins/sink/run.sh'), 'cat >/dev/null');
  sandbox.write(
    join(sandbox.home, '.relay/plugins/sink/plugin.toml'),
    '[plugin]\nname = "sink"\ncommand = "./run.sh"\n',
  );
  sandbox.write(join(sandbox.home, 'codex.answer'), '{"findings":[]}');
  // Git reads each file again while it is no older than the index.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  sandbox.git('status');

  const before = () => {
    for (let index = 0; index < 20; index++) appendFileSync(join(sandbox.project, fileAt(index * 997)), '// More.\n');
    sandbox.write(`notes/${uuid()}.md`, 'New.\n');
  };
  const status = { name: 'git status', program: 'git', args: ['--no-optional-locks', 'status', '--porcelain'] };
  const time = (...args) =>
    bench.against(status, `100,000 files: ${args.join(' ')}`, args, undefined, { before, runs: 3 });
  yield time('status');
  yield time(...DRY_RUN);
  yield time('handoff', '--to', 'sink', '--redact', '--yes');
  yield time('diff');
  yield time('review', '--target', 'codex');
  yield time('release-gate', '--check', 'true');
  bench.run(['baton', 'init']);
  yield time('baton', 'save');
  yield time('baton', 'status');
}

async function* timeMcp(bench) {
  bench.generate({ mb: 20 });
  bench.commitAll();
  bench.run(['baton', 'init']);
  const startMs = bench.startMs();
  const time = async (work, act) => {
    const times = [];
    for (let run = 0; run < 9; run++) {
      const started = performance.now();
      const { failed, text } = await act();
      if (failed) throw new Error(`${work} failed: ${text}`);
      times.push(performance.now() - started);
    }
    return { work: `MCP: ${work}`, ms: median(times), yardstick: 'start', ratio: median(times) / startMs };
  };
  let client;
  yield await time('start, to the list of tools', async () => {
    client?.child.stdin.end();
    await client?.child;
    client = await connectMcp(bench, 'claude');
    return client.tools();
  });
  for (const tool of ['session_info', 'task_state', 'baton_save']) yield await time(tool, () => client.call(tool));
  yield await time('recall, 20 MB', () => client.call('recall', { query: 'webhook retries' }));
}
