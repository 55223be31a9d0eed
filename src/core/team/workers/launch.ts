import { ask, locate, whyNotRunnable } from '../../agents/programs';
import { setupFor } from '../../handoff/roster';
import type { JobEntry } from '../../ledger/team-entries';
import { safeText } from '../../secrets/finding';
import { RelayError } from '../../system/errors';
import { keepEnds, lines, oneLine } from '../../system/text';
import type { TeamContext } from '../place';
import { workerEnvironment } from './environment';
import type { WorkerAgent } from './gates';
import { MAX_OUTPUT_BYTES, runProcess, type Run } from './process';
import { billOf, type Bill } from './spend';

export type Ending = Pick<JobEntry, 'state' | 'reason' | 'ms'> & Partial<Bill> & { answer: string };

export interface Task {
  /** Already redacted. */
  prompt: string;
  cwd: string;
  write: boolean;
  timeoutMs: number;
}

const REASON_CHARS = 600;

/** Does all that can fail before anything is spent, and gives the function that runs the worker. */
export async function prepare(
  context: TeamContext,
  agent: WorkerAgent,
  { prompt, cwd, write, timeoutMs }: Task,
): Promise<(signal: AbortSignal) => Promise<Ending>> {
  const { host } = context;
  const setup = setupFor(context, agent);
  const name = setup.settings.binary ?? agent.id;
  const [worker, command] = await Promise.all([agent.worker(), locate(name, setup)]);
  if (!command) throw new RelayError('missing-agent', whyNotRunnable(name));
  if (write && !worker.canWrite) throw new RelayError('usage', `${agent.label} cannot be confined to one folder.`);
  const bare = { ...host, env: workerEnvironment(host, { args: [], inherits: [], env: {} }) };
  const help = async (): Promise<string> => (await ask(bare, command, host.home, '--help')).output;
  const recipe = await worker.recipe({ ...setup, cwd, write, help });
  const charge = {
    file: command.file,
    args: [...command.args, ...recipe.args],
    cwd: recipe.cwd ?? cwd,
    env: workerEnvironment(host, recipe),
    input: lines(recipe.preface, prompt),
    timeoutMs,
  };

  return async (signal) => {
    const startedMs = performance.now();
    const run = await runProcess(host, worker, charge, signal);
    const ms = Math.round(performance.now() - startedMs);
    const { state, reason } = verdictOn(run, timeoutMs, signal);
    return {
      state,
      reason: reason && keepEnds(oneLine(await safeText(context, reason)), REASON_CHARS),
      ms,
      ...(await billOf(run, prompt, recipe)),
      answer: await safeText(context, run.answer),
    };
  };
}

function verdictOn(run: Run, timeoutMs: number, signal: AbortSignal): Pick<JobEntry, 'state' | 'reason'> {
  const failed = (reason: string) => ({ state: 'failed', reason }) as const;
  if (run.cut === 'cancelled') return { state: run.cut, reason: String(signal.reason) };
  if (run.cut === 'timed_out') return { state: run.cut, reason: `it did not finish within ${timeoutMs / 1000} s` };
  if (run.cut) return failed(`it printed more than ${MAX_OUTPUT_BYTES / 2 ** 20} MiB`);
  if (run.error) return failed(run.error);
  if (run.exitCode !== 0) {
    const how = run.exitCode === null ? 'it was killed' : `it exited with code ${run.exitCode}`;
    return failed([how, run.stderr.trim()].filter(Boolean).join(': '));
  }
  return run.answer.trim() ? { state: 'done' } : failed('it gave no answer');
}
