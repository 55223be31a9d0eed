import { ask } from '../../agents/programs';
import { SOURCES } from '../../agents/registry';
import type { Context } from '../../brief/context';
import { attemptId, type Step } from '../../ledger/entries';
import { appendEntry, ledgerFolder } from '../../ledger/ledger';
import { lookForReply } from '../pick-up';
import { chainIsUnderWay, type Stint } from './trips';

/** tmux or the editor may still be opening what a dead chain asked for. */
const LAUNCH_MS = 30_000;

/** A chain that died did not see how its launch went, so that is recorded by whoever looks next. */
export async function catchUp(context: Context, stint: Stint): Promise<void> {
  const { handoff, step } = stint;
  if (!['starting', 'launched', 'waiting'].includes(step.state) || chainIsUnderWay(context)) return;
  const id = attemptId(handoff.id, handoff.steps.indexOf(step));
  const outcome = await outcomeOf(context, stint, id);
  if (!outcome) return;
  Object.assign(step, outcome);
  handoff.success = step.state === 'picked-up';
  try {
    appendEntry(ledgerFolder(context.host, context.project), { type: 'attempt', id, ...step });
  } catch {
    // Where nothing can be written, the next look finds it again.
  }
}

async function outcomeOf(context: Context, stint: Stint, attempt: string): Promise<Partial<Step> | undefined> {
  const source = SOURCES.find(({ agent }) => agent === stint.step.agent);
  // Asked first, so that a reply written just before the exit is not missed.
  const isAbsent = await hasNoProcess(context, stint);
  const verdict = source && (await lookForReply(context, source, { attempt, startedMs: Date.parse(stint.handoff.at) }));
  if (verdict?.state === 'picked-up') return { ...verdict, reason: undefined };
  if (!isAbsent) return undefined;
  // An agent that keeps no session may have come, worked and gone.
  return { state: 'failed', reason: 'Relay was ended as it launched it.', holds: source ? undefined : true };
}

/** For a launch whose process was never recorded. An agent's prompt, and the path of its brief, hold the handoff's id. */
async function hasNoProcess({ host }: Context, { handoff, step }: Stint): Promise<boolean> {
  if (step.state !== 'starting' || host.now().getTime() - Date.parse(step.at) < LAUNCH_MS) return false;
  const { ok, output } = await ask(host, { file: 'ps', args: ['-A', '-ww', '-o', 'args='] }, host.home);
  return ok && !output.includes(handoff.id);
}
