import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent, Launcher, Running, Setup, Target } from '../agents/agent';
import type { Context } from '../brief/context';
import { costOf, describeCost } from '../brief/cost';
import { countTokens } from '../brief/tokens';
import type { Transfer } from '../brief/transfer';
import { tookOver, type Step } from '../ledger/entries';
import { safeText } from '../secrets/finding';
import { messageOf } from '../system/errors';
import { removeFolder, writePrivateFile } from '../system/files';
import { preview } from '../system/text';
import { ANSWER_FILE, forcedFolder, layOut, promptFor } from './briefs';
import { awaitEarlyExit, awaitReply, sentence, type Launch, type Verdict } from './pick-up';
import { redactedOutput } from './redacted-output';
import { setupFor } from './roster';

/** What a front end gives a chain. */
export interface Attendance {
  launcher: Launcher;
  /** Cancels the chain, and stops the agent that it is trying. */
  signal?: AbortSignal;
  /**
   * Asks what to do about an agent that has not replied by the deadline. `settled` fires if it replies or fails
   * meanwhile. Without this the chain is unattended, and goes on.
   */
  whenWaiting?(step: Step, settled: AbortSignal): Promise<'wait' | 'next'>;
}

export interface Attempt extends Attendance {
  id: string;
  agent: Agent;
  target: Target;
  /** The handoff's folder. */
  folder: string;
  text: string;
  /** The text holds secrets, so it is not left in `folder`. */
  forced: boolean;
  transfer?: Transfer;
  /** Gives the step as it now stands. */
  report(change: Partial<Step>): Step;
}

/** A first reply is often only the call that reads the brief, and that can wait on the user's approval. */
const FORCED_BRIEF_MS = 10 * 60_000;

/** Gives the running agent if it took the work. Otherwise nothing that was started is left running. */
export async function runAttempt(context: Context, attempt: Attempt): Promise<Running | undefined> {
  const { agent, target, text, forced, signal } = attempt;
  let output: ReturnType<typeof redactedOutput> | undefined;
  const launcher: Launcher = {
    ...attempt.launcher,
    show: (title) => (output = redactedOutput(context.scanner, attempt.launcher.show(title))),
  };
  const folder = forced ? forcedFolder(context) : attempt.folder;
  const discard = (): void => (forced ? removeFolder(folder) : undefined);
  const setup = setupFor(context, agent);
  const startedMs = Date.now();
  let running: Running | undefined;
  let verdict: Verdict;
  let imported: Imported = {};
  try {
    if (target.api) {
      const cost = await costOf(target.api(setup), async () => ({ inputTokens: await countTokens(text) }));
      attempt.report({ state: 'starting', cost, reason: `It advises, and cannot edit. Cost: ${describeCost(cost)}.` });
    }
    signal?.throwIfAborted();
    const brief = layOut(folder, text, target.readLimits);
    if (attempt.transfer) imported = await importInto(agent, setup, attempt.transfer, folder);
    running = await target.start({
      ...setup,
      prompt: promptFor(attempt.id, brief),
      brief,
      launcher,
      resume: imported.id,
      // Were Relay killed with the agent launched and no hold on record, the next supervisor would launch another.
      takeHold: () => void attempt.report({ holds: true }),
    });
    attempt.report({ state: 'launched', holds: target.api ? undefined : true, pid: running.pid });
    verdict = await follow(context, attempt, { attempt: attempt.id, startedMs, running });
  } catch (error) {
    verdict = signal?.aborted ? { state: 'cancelled' } : { state: 'failed', reason: messageOf(error) };
  }
  const ms = Date.now() - startedMs;
  const took = tookOver(verdict);
  if (took) {
    const timer = setTimeout(discard, FORCED_BRIEF_MS).unref();
    void running?.ended.then(discard).then(() => clearTimeout(timer));
  } else {
    await running?.stop();
    discard();
  }
  await output?.passed();
  const reason = await safeText(context, `${verdict.reason ?? ''} ${(took && imported.remark) || ''}`);
  // An agent that never replied did no work, but a script that fails may have.
  if (!took && !(running && target.proof === 'exit')) attempt.report({ holds: undefined });
  attempt.report({ ...verdict, reason: preview(reason, 500) || undefined, ms });
  return took ? running : undefined;
}

interface Imported {
  id?: string;
  remark?: string;
}

async function importInto(
  agent: Agent,
  setup: Setup,
  { messages, leftOut }: Transfer,
  folder: string,
): Promise<Imported> {
  if (!agent.importer) return { remark: 'It cannot import a conversation, so it got the brief alone.' };
  try {
    const id = await (await agent.importer())({ ...setup, messages, folder });
    return {
      id,
      remark: `It got ${leftOut > 0 ? 'as much of the conversation as fits' : 'the whole conversation'}, and the brief.`,
    };
  } catch (error) {
    return { remark: `The import failed (${messageOf(error)}), so it got the brief alone.` };
  }
}

async function follow(context: Context, attempt: Attempt, launch: Launch): Promise<Verdict> {
  const { agent, target, signal } = attempt;
  signal?.throwIfAborted();
  const settled = new AbortController();
  const cancelled = new Promise<Verdict>((resolve) => {
    signal?.addEventListener('abort', () => resolve({ state: 'cancelled' }), { signal: settled.signal });
  });
  const signs =
    target.proof === 'exit'
      ? [awaitEnding(context, attempt, launch)]
      : target.proof === 'session' && agent.source
        ? [awaitReply(context, agent.source, launch, settled.signal), awaitGivingUp(context, attempt, settled.signal)]
        : [awaitEarlyExit(launch, settled.signal)];
  try {
    return await Promise.race([cancelled, ...signs]);
  } finally {
    settled.abort();
  }
}

async function awaitGivingUp({ config }: Context, attempt: Attempt, signal: AbortSignal): Promise<Verdict> {
  const reason = 'No reply yet. It may be asking you to sign in or to trust this folder, or waiting out a limit.';
  for (;;) {
    await sleep(config.pickUpMs, undefined, { signal });
    const step = attempt.report({ state: 'waiting', reason });
    const choice = await attempt.whenWaiting?.(step, signal);
    signal.throwIfAborted();
    if (choice !== 'wait') return { state: 'failed', reason: 'It did not reply in time, and was stopped.' };
    attempt.report({ state: 'launched', reason: undefined });
  }
}

async function awaitEnding(context: Context, attempt: Attempt, { running }: Launch): Promise<Verdict> {
  const { ok, reason, answer, usage } = await running.ended;
  const endpoint = attempt.target.api?.(setupFor(context, attempt.agent));
  if (answer) {
    writePrivateFile(join(attempt.folder, ANSWER_FILE), await safeText(context, answer));
  }
  // A request that was refused is not billed.
  if (usage || !(ok || answer))
    attempt.report({ cost: usage && (await costOf(endpoint, () => Promise.resolve(usage))) });
  if (!ok) return { state: 'failed', reason: sentence(reason) };
  return endpoint ? { state: 'advised', reason: 'It gave advice, and edited nothing.' } : { state: 'picked-up' };
}
