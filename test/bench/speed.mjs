import { appendFileSync } from 'node:fs';
import { connectMcp } from '../rig/mcp-client.mjs';
import { DRY_RUN, HOOKS, inSandbox, parseAllOf } from './timing.mjs';

/** Yields `{work, ms, yardstick, ratio, target}` rows, and `{work, mib, target}` rows for memory. */
export async function* timeCli({ sizes }) {
  yield* inSandbox(async function* (bench) {
    bench.commitAll();
    // As after any first use, so that compiled code is kept.
    bench.generate({ mb: 0.15 });
    bench.run(['status']);
    yield bench.againstStart('--version', ['--version'], 1.6);
    yield bench.againstStart('--help', ['--help'], 1.6);
    for (const [event, input] of Object.entries(HOOKS))
      yield bench.againstStart(`hook, ${event}`, ['hook'], 1.6, { input });
  });
  yield* inSandbox(timePairedHooks);
  yield* inSandbox(timeBaton);
  for (const mb of sizes) yield* inSandbox((bench) => timeSession(bench, mb));
  yield* inSandbox(async function* (bench) {
    bench.generate({ mb: 0.15, sessions: 1000 });
    yield bench.againstStart('sessions over 1,000, first time', ['sessions'], 8, { before: bench.forget });
    yield bench.againstStart('sessions over 1,000, after', ['sessions'], 2.5);
  });
}

async function* timePairedHooks(bench) {
  bench.commitAll();
  bench.generate({ mb: 0.15 });
  bench.run(['status']);
  const [claude, codex] = await Promise.all(['claude', 'codex'].map((agent) => connectMcp(bench, agent)));
  await claude.call('reply', { text: 'I will take the tests.' });
  await codex.call('get_messages');
  for (const [event, input] of Object.entries(HOOKS)) {
    // More runs than usual, since the two servers that have just started slow the first few.
    yield bench.againstStart(`hook in a pair, ${event}`, ['hook'], 1.6, { input, runs: 81 });
  }
}

async function* timeBaton({ sandbox, againstStart, commitAll }) {
  const writeSpecs = (count, wording) => {
    for (let spec = 0; spec < count; spec++) {
      const requirements = [1, 2, 3, 4, 5].map(
        (part) =>
          `### Requirement: Part ${part} of feature ${spec}\nStatus: todo\n\nThe system SHALL ${wording} item ${part}.\n\n` +
          '#### Scenario: Success\n- **WHEN** a user asks for it\n- **THEN** it is there\n',
      );
      const head = `# Feature ${spec}\n\n## Why\nCustomers need feature ${spec}.\n\n## Requirements\n`;
      sandbox.write(`specs/area-${spec % 20}/feature-${spec}.spec.md`, [head, ...requirements].join('\n'));
    }
  };
  const save = (work, target) => againstStart(`baton save, ${work}`, ['baton', 'save'], target, { runs: 9 });
  writeSpecs(1000, 'show');
  commitAll();
  await sandbox.relay(['baton', 'init']);
  writeSpecs(10, 'list');
  yield save('1,000 specs, 10 changed', 10);
  writeSpecs(1000, 'list');
  yield save('1,000 specs, all changed', 10);
  yield againstStart('baton status, the same, with the check', ['baton', 'status'], undefined, { runs: 9 });
  yield againstStart('hook at session start, with that baton', ['hook'], undefined, { input: HOOKS.SessionStart });
  writeSpecs(4000, 'list');
  yield save('4,000 specs, all changed or new', 40);
}

async function* timeSession(bench, mb) {
  const { sandbox, forget } = bench;
  const { file, sessionId } = bench.generate({ mb, limit: true });
  bench.commitAll();
  sandbox.write('README.md', 'An edit that is not committed.\n');
  const parseAll = parseAllOf(file);
  const runs = mb > 500 ? 3 : 9;
  yield bench.against(parseAll, `handoff, Relay's first run, ${mb} MB`, DRY_RUN, undefined, {
    before: bench.forgetCodeToo,
    runs,
  });
  bench.run(DRY_RUN);
  yield bench.against(parseAll, `handoff, never seen, ${mb} MB`, DRY_RUN, mb >= 200 ? 0.5 : undefined, {
    before: forget,
    runs,
  });
  forget();
  yield { work: `handoff, never seen, ${mb} MB: peak memory`, mib: bench.peakMib(DRY_RUN), target: 120 };
  let count = 0;
  const append = () => {
    const record = (type, content) => ({
      type,
      message: { role: type, content },
      cwd: sandbox.project,
      sessionId,
      uuid: `u${++count}`,
    });
    const lines = [
      record('user', `Now rename helper ${count}.`),
      record('assistant', [
        { type: 'text', text: `I renamed helper ${count} and its two callers, since the old name misled.` },
      ]),
    ];
    appendFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  };
  yield bench.againstStart(`handoff, seen before, ${mb} MB`, DRY_RUN, 2.5, { before: append });
  yield bench.againstStart(`status, seen before, ${mb} MB`, ['status'], 2.5, { before: append });
  yield bench.against(parseAll, `recall, ${mb} MB`, ['recall', 'webhook', 'retries'], undefined, {
    runs: Math.min(runs, 3),
  });
}
