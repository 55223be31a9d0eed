import { join } from 'node:path';
import type { Running } from '../agents/agent';
import { endProcessTree } from '../system/process-tree';
import type { Context } from '../brief/context';
import type { Transfer } from '../brief/transfer';
import { attemptId, newHandoffId, type HandoffEntry, type Step } from '../ledger/entries';
import { appendEntry, ledgerFolder } from '../ledger/ledger';
import { redactData } from '../secrets/redact-data';
import { messageOf, RelayError } from '../system/errors';
import { writePrivateFile } from '../system/files';
import { announce, present, withdraw } from '../system/presence';
import { refreshShim } from '../system/shim';
import { runAttempt, type Attendance } from './attempt';
import { BRIEF_FILE, briefPath, sweepForced } from './briefs';
import { describeLeftOut, saveCheckpoint, takeSnapshot } from './checkpoint/snapshot';
import { assess, planChain, type Link, type Route } from './roster';
import { holderOf } from './trip/holder';
import { chainsFolder } from './trip/trips';

export interface ChainRequest extends Route, Attendance {
  /** Gets the whole chain so far, at each change of a step's state. */
  onSteps?(steps: readonly Step[]): void;
}

/** A brief that is ready to go. */
export interface Parcel {
  /** Redacted. This is what is kept. */
  text: string;
  /** Sent in its place, after --force. */
  forcedText?: string;
  /** Goes before the brief, to an agent that can import it. */
  transfer?: Transfer;
  record: Omit<HandoffEntry, 'type' | 'at' | 'id' | 'root'>;
  /** Runs once the handoff is sure to go ahead. */
  prepare(handoff: string): void;
}

export interface Finished {
  outcome: 'finished';
  id: string;
  briefFile: string;
  steps: Step[];
  /** The step that took the work, and its agent, which may still be running. */
  taker?: Step;
  running?: Running;
  /** What the checkpoint lacks, for the user. */
  caveat?: string;
}

export async function runChain(context: Context, parcel: Parcel, request: ChainRequest): Promise<Finished> {
  const { host, project } = context;
  if (!context.trusted) throw new RelayError('launch-failed', 'Relay launches no agent until you trust this folder.');
  const links = await planChain(context, request, parcel.record.source?.agent);
  const chains = chainsFolder(context);
  const own = announce(chains, 'chain');
  try {
    if (present(chains).some(({ file }) => file !== own.file)) {
      throw new RelayError('under-way', `Another handoff is under way in ${project.root}. Let it end, or cancel it.`);
    }
    const id = newHandoffId();
    const briefFile = join(briefPath(context, id), BRIEF_FILE);
    sweepForced(context);
    refreshShim(host);
    writePrivateFile(briefFile, parcel.text);
    parcel.prepare(id);
    const at = host.now().toISOString();
    appendEntry(ledgerFolder(host, project), { type: 'handoff', at, id, root: project.root, ...parcel.record });
    return { outcome: 'finished', id, briefFile, ...(await walk(context, id, links, parcel, request)) };
  } finally {
    withdraw(own);
  }
}

async function walk(
  context: Context,
  handoff: string,
  links: Link[],
  { text, forcedText, transfer }: Parcel,
  request: ChainRequest,
): Promise<Pick<Finished, 'steps' | 'taker' | 'running' | 'caveat'>> {
  const { host, project } = context;
  const steps: Step[] = [];
  let cleared: { caveat?: string } | undefined;
  for (const [index, link] of links.entries()) {
    if (request.signal?.aborted) break;
    const id = attemptId(handoff, index);
    let step: Step = { agent: link.id, label: link.agent?.label ?? link.id, state: 'starting', at: '' };
    const report = (change: Partial<Step>): Step => {
      steps[index] = step = { ...step, ...change, at: host.now().toISOString() };
      if (change.holds || (change.state && change.state !== 'starting'))
        appendEntry(ledgerFolder(host, project), { type: 'attempt', id, ...step });
      if (change.state) request.onSteps?.([...steps]);
      return step;
    };
    const assessment = await assess(context, link, request.launcher.open !== undefined);
    if (!assessment.target) report({ state: 'skipped', reason: assessment.reason });
    if (!assessment.target || !link.agent) continue;
    // An API's attempt reports its own start, with the cost.
    if (!assessment.target.api) {
      report({ state: 'starting' });
      cleared ??= await clearTheWay(context, handoff);
    }
    const running = await runAttempt(context, {
      ...request,
      id,
      agent: link.agent,
      target: assessment.target,
      folder: briefPath(context, handoff),
      text: forcedText ?? text,
      forced: forcedText !== undefined,
      transfer,
      report,
    });
    if (running) return { steps, taker: step, running, ...cleared };
    if (request.chain === false) break;
  }
  return { steps };
}

/** Before an agent that can edit: ends an earlier holder that could still edit too, and takes the checkpoint. */
async function clearTheWay(context: Context, handoff: string): Promise<{ caveat?: string }> {
  const holder = await holderOf(context);
  if (holder?.pid && (holder.atWork || holder.stopped)) await endProcessTree(holder.pid);
  if (!context.project.inGit) return {};
  try {
    const { leftOut } = await saveCheckpoint(context, handoff, await takeSnapshot(context));
    return { caveat: describeLeftOut(await redactData(context.scanner, leftOut)) };
  } catch (error) {
    // The user is waiting for an agent, and can do without an undo.
    return { caveat: `No checkpoint was taken: ${messageOf(error)}` };
  }
}
