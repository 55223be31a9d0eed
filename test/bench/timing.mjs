import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { builtCli, repository } from '../rig/paths.mjs';
import { createSandbox } from '../rig/sandbox.mjs';
import { generateSessions } from './generate.mjs';

const CLI = resolve(process.env.RELAY_TEST_CLI || builtCli);
const REPORT_PEAK = `process.on('exit', () => require('fs').writeFileSync(process.env.PEAK, String(process.resourceUsage().maxRSS)));`;

export const DRY_RUN = ['handoff', '--dry-run'];
export const HOOKS = Object.fromEntries(
  Object.entries({
    SessionStart: { source: 'startup' },
    UserPromptSubmit: { prompt: 'Carry on.' },
    PreToolUse: { tool_name: 'Bash', tool_input: { command: 'npm test' } },
    Stop: {},
  }).map(([event, fields]) => [event, JSON.stringify({ hook_event_name: event, session_id: 'bench', ...fields })]),
);

export const parseAllOf = (file) => ({ name: 'parse-all', args: [join(repository, 'test/bench/parse-all.mjs'), file] });
export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function* inSandbox(work) {
  const sandbox = createSandbox();
  const time = (args, { input = '', env, program = process.execPath } = {}) => {
    const started = performance.now();
    const { status, stderr } = spawnSync(program, args, {
      cwd: sandbox.project,
      env: { ...sandbox.env, ...env },
      input,
      maxBuffer: Infinity,
    });
    if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
    return performance.now() - started;
  };
  /** The two take turns, so that a busy spell of the machine slows both. */
  const against = (yardstick, work, args, target, { before, input, runs = 21 } = {}) => {
    const pairs = Array.from({ length: runs }, () => {
      before?.();
      return [time([CLI, ...args], { input }), time(yardstick.args, yardstick)];
    });
    const [ms, base] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    return { work, ms, yardstick: yardstick.name, ratio: ms / base, target };
  };
  const cache = join(sandbox.home, '.relay/cache');
  const start = { name: 'start', args: [sandbox.write(join(sandbox.root, 'empty.cjs'), '')] };
  try {
    yield* work({
      sandbox,
      against,
      /** Runs the CLI once, and gives its milliseconds. */
      run: (args, options) => time([CLI, ...args], options),
      startMs: () => median(Array.from({ length: 9 }, () => time(start.args))),
      commitAll() {
        sandbox.write('README.md', 'shop\n');
        sandbox.git('init');
        sandbox.git('add', '.');
        sandbox.git('-c', 'gc.auto=0', 'commit', '--quiet', '-m', 'Start');
      },
      /** Starts a CLI that runs until the sandbox is disposed of. */
      background(args, options) {
        const child = sandbox.relay(args, options);
        sandbox.onDispose(() => (child.kill(), child));
        return { child };
      },
      againstStart: (...rest) => against(start, ...rest),
      generate: (options) =>
        generateSessions({ home: sandbox.home, cwd: sandbox.project, seed: Date.now(), ...options }),
      /** Drops all that is cached of sessions and of git, and keeps the CLI's compiled code. */
      forget() {
        for (const name of existsSync(cache) ? readdirSync(cache) : []) {
          if (name !== 'code') rmSync(join(cache, name), { recursive: true });
        }
      },
      forgetCodeToo: () => rmSync(cache, { recursive: true, force: true }),
      peakMib(args) {
        const PEAK = join(sandbox.root, 'peak');
        time(['--require', sandbox.write(join(sandbox.root, 'peak.cjs'), REPORT_PEAK), CLI, ...args], {
          env: { PEAK },
        });
        return Number(readFileSync(PEAK, 'utf8')) / 1024;
      },
    });
  } finally {
    await sandbox.dispose();
  }
}
