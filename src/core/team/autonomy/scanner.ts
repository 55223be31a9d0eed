import { fenced } from '../../brief/section';
import { HUMAN, RELAY, type ArtifactEntry } from '../../ledger/team-entries';
import { RelayError } from '../../system/errors';
import { keepHead, lines } from '../../system/text';
import { readOverview } from '../board/overview';
import { passes, requireGates, type Gate } from '../gate';
import { postMessage, postNote, postTask } from '../mail/post';
import type { TeamContext } from '../place';
import { record } from '../record';
import { isOpen, readTeam, type Task } from '../state';
import { claimDeed, isDeedClaimed } from './claims';
import type { Find } from './finds';
import { inFlight, recordOpinions, runFleet } from './fleet';
import { idleBudgetGates, readersFor, readGates, scanGates, writeGates } from './gates';
import { nudge, nudgeGates } from './nudge';
import { settleRequests } from './requests';
import { readSituation, suggests, type Seen, type Situation } from './situation';
import { writeFor } from './write';

export type Deed = 'ask_for_work' | 'scan' | 'workers' | 'write';

/** What the scanner sees, and every gate of each thing that could run unasked. It changes nothing. */
export async function explainAutonomy(context: TeamContext): Promise<{ finds: Find[]; gates: Record<Deed, Gate[]> }> {
  const situation = await readSituation(context);
  const { finds, policy, members } = situation;
  const readers = await readersFor(context, finds[0]?.owner ?? members[0]?.agent ?? '', RELAY);
  const gates = {
    ask_for_work: nudgeGates(context, situation),
    scan: scanGates(context, situation),
    workers: [...readGates(context, situation, policy.idle_fleet), ...readers.gates],
    write: await writeGates(context, situation),
  };
  return { finds, gates };
}

/** All that is due now. Gives what it recorded. */
export async function runPass(context: TeamContext, signal?: AbortSignal, seen?: Seen): Promise<ArtifactEntry[]> {
  const overview = await readOverview(context);
  const { autonomy, scanner, act: writes } = overview.policy;
  const nudged = await nudge(context, overview);
  if (nudged) return [nudged];
  // The situation can cost a run of git.
  const mayScan = autonomy && (scanner !== 'off' || writes) && overview.members.every(({ state }) => state !== 'busy');
  return mayScan ? scan(context, await readSituation(context, overview, seen), signal) : [];
}

/** Takes up the most urgent find. Each find is recorded once and worked on once; a closed gate only delays that. */
async function scan(context: TeamContext, situation: Situation, signal?: AbortSignal): Promise<ArtifactEntry[]> {
  if (!passes(scanGates(context, situation))) return [];
  const { tasks, finds } = situation;
  const suggestions = tasks.filter((task) => isOpen(task) && task.kind === 'opportunity');
  await withdraw(
    context,
    suggestions.filter((task) => !finds.some((find) => suggests(task, find))),
  );
  const [find] = finds;
  if (!find) return [];
  const noted = claimDeed(context, `found ${find.key}`) ? [await suggest(context, situation, find)] : [];
  const worked = await act(context, situation, find, signal);
  return worked ? [...noted, worked] : noted;
}

/** The user's "yes" to the most urgent find. It needs no switch, but keeps to the budgets. */
export async function investigate(context: TeamContext, signal?: AbortSignal): Promise<ArtifactEntry> {
  const situation = await readSituation(context);
  const find = firstFind(situation);
  const { agents, gates } = await readersFor(context, find.owner, RELAY);
  requireGates([...idleBudgetGates(context, situation.policy, situation.policy.idle_fleet), ...gates]);
  return inFlight(context, () => {
    claimDeed(context, `worked ${find.key}`);
    settleRequests(context, find.ask);
    return advise(context, situation, find, agents, signal);
  });
}

export function firstFind({ finds: [find] }: Situation): Find {
  if (!find) throw new RelayError('refused', 'The scanner finds nothing to look into.');
  return find;
}

async function suggest(context: TeamContext, { policy, tasks }: Situation, find: Find): Promise<ArtifactEntry> {
  const { kind, owner, ask, evidence } = find;
  await withdraw(
    context,
    tasks.filter((task) => suggests(task, find)),
  );
  await postTask(context, { by: RELAY, to: owner, kind: 'opportunity', text: ask, reason: kind });
  if (policy.scanner === 'ask') {
    const text = lines(
      ask,
      'Shall read-only workers look into it? Choose Investigate in the Team view, or run: relay team investigate',
    );
    await postMessage(context, { by: RELAY, to: HUMAN, text });
  }
  return record(context, {
    type: 'artifact',
    by: RELAY,
    kind: 'idle_opportunity',
    title: ask,
    text: keepHead(evidence, 2000),
    data: { find: kind },
  });
}

async function act(
  context: TeamContext,
  situation: Situation,
  find: Find,
  signal?: AbortSignal,
): Promise<ArtifactEntry | undefined> {
  const { policy } = situation;
  const deed = `worked ${find.key}`;
  const isDismissed = !readTeam(context).tasks.some((task) => suggests(task, find));
  if (isDismissed || isDeedClaimed(context, deed)) return undefined;
  const once = (work: () => Promise<ArtifactEntry>): Promise<ArtifactEntry | undefined> =>
    inFlight(context, async () => (claimDeed(context, deed) ? work() : undefined));
  if (policy.act && passes(await writeGates(context, situation))) return once(() => writeFor(context, find, signal));
  if (!passes(readGates(context, situation, policy.idle_fleet))) return undefined;
  const { agents } = await readersFor(context, find.owner, RELAY);
  return agents.length > 0 ? once(() => advise(context, situation, find, agents, signal)) : undefined;
}

async function advise(
  context: TeamContext,
  { policy, members, exchanges }: Situation,
  find: Find,
  agents: string[],
  signal?: AbortSignal,
): Promise<ArtifactEntry> {
  const opinions = await runFleet(context, find, {
    agents,
    size: policy.idle_fleet,
    by: RELAY,
    purpose: 'idle',
    signal,
  });
  const artifact = await recordOpinions(context, find, opinions);
  const isPresent = members.some(({ agent, state }) => agent === find.owner && state !== 'offline');
  // The owner's turn can fail the check again, and no budget of ours counts what that turn costs.
  if (isPresent && exchanges < policy.max_exchanges && artifact.status !== 'failed' && !signal?.aborted) {
    const text = lines(
      find.ask,
      'Read-only workers looked into it. This is their advice, not an order:',
      fenced(artifact.text),
    );
    await postMessage(context, { by: RELAY, to: find.owner, text });
  }
  return artifact;
}

/** A suggestion leaves the board when its cause has gone, or a newer one of its kind comes. */
async function withdraw(context: TeamContext, stale: readonly Task[]): Promise<void> {
  for (const { text } of stale) settleRequests(context, text);
  if (stale.length > 0)
    await postNote(context, { by: RELAY, text: 'This no longer holds.', about: stale.map(({ id }) => id) });
}
