import { labelOf, SOURCES } from '../../agents/registry';
import { buildBrief } from '../../brief/brief';
import { captureSession } from '../../brief/capture';
import { entriesBefore } from '../../ledger/ledger';
import { HUMAN, RELAY, type TaskEntry } from '../../ledger/team-entries';
import { projectSessions } from '../../session/find';
import { RelayError } from '../../system/errors';
import { fingerprint } from '../../system/ids';
import { alone } from '../../system/presence';
import { projectStatePath } from '../../system/project';
import { lines, plural } from '../../system/text';
import { unreadOf } from '../inboxes';
import { pairAmong, PAIR, peerOf } from '../pair/agents';
import { memberOf, seatsOf } from '../pair/members';
import { ledgerOf, type Place, type TeamContext } from '../place';
import { record } from '../record';
import { isOpen, readTeam, type Task } from '../state';
import { isQueued } from './inbox';
import { postMessage, postNote, postTask } from './post';
import { follow, type Sent } from './send';

/** What happens when one of the pair hits its limit. */

export interface Takeover {
  from: string;
  to: string;
  /** The new tasks, one for each that was cancelled. */
  tasks: Sent<TaskEntry>[];
  /** False when the agent has left no session to make a brief of. */
  briefed: boolean;
}

/** It must fit one message. */
const BRIEF_TOKENS = 4000;

/** Tells the peer, once for each `key`, if it has joined the team or the agent owes work. */
export function tellOfLimit(
  context: TeamContext,
  { agent, kind, resetsAt, key }: { agent: string; kind: string; resetsAt?: string; key: string },
): Promise<void> {
  const [id, to, owed] = [fingerprint(key).slice(-10), peerOf(agent), tasksOf(context, agent)];
  const text = lines(
    `${labelOf(agent)} has hit its ${kind === 'throttle' ? 'rate' : kind} limit${resetsAt ? `, until ${resetsAt}` : ''}. Messages to it will wait.`,
    owed.length > 0 &&
      `It has ${plural(owed.length, 'open task')}: ${owed.map((task) => task.id).join(', ')}. Tell the user that "relay team takeover" hands its tasks to you, with a brief.`,
  );
  return alone(projectStatePath(context.host, context.project, 'limit-tellers'), async () => {
    if (owed.length === 0 && seatsOf(context, to).length === 0) return;
    if (!entriesBefore(ledgerOf(context), undefined, (line) => line.includes(`"id":"${id}"`)).next().done) return;
    await record(context, { type: 'message', id, by: RELAY, to, text });
  });
}

/** Hands an agent's open tasks to its peer, for the user. By default the agent is the one that is at its limit. */
export async function takeOver(context: TeamContext, agent?: string): Promise<Takeover> {
  const [from] = agent ? pairAmong([agent]) : PAIR.filter((id) => memberOf(context, id).state === 'limited');
  if (!from) throw new RelayError('usage', `Neither agent is at its limit. Say whose tasks: ${PAIR.join(' or ')}.`);
  const [to, label, owed] = [peerOf(from), labelOf(from), tasksOf(context, from)];
  if (owed.length === 0)
    throw new RelayError('refused', `${label} has no open task. "relay handoff" hands over a whole session.`);
  const brief = await briefOf(context, from);
  const text = `You are taking over ${plural(owed.length, 'task')} from ${label}. Do only those. This brief of its session is background.`;
  if (brief) await postMessage(context, { by: RELAY, to, text: `${text}\n\n${brief}` });
  // The new tasks come first, so that a crash loses none. Running it again finds them, and makes no others.
  const tasks: TaskEntry[] = [];
  for (const { id, text: ask, reason, files, by, author = by } of owed) {
    const origin = `Taken over from ${label} (task ${id}) at the user's wish.`;
    const task = { by: HUMAN, author, to, text: ask, reason: lines(origin, reason), files };
    tasks.push(await postTask(context, { ...task, kind: 'handoff' }));
  }
  const unseen = unreadOf(context, from).filter(isQueued);
  const closing = {
    about: owed.map(({ id }) => id),
    outcome: 'cancelled' as const,
    text: `The user handed these tasks to ${labelOf(to)}. Do no more work on them.`,
  };
  if (owed.every(({ id }) => unseen.some(({ mail }) => mail.id === id)))
    await postNote(context, { ...closing, by: RELAY });
  else await postMessage(context, { ...closing, by: RELAY, to: from });
  return { from, to, briefed: !!brief, tasks: await Promise.all(tasks.map((task) => follow(context, task))) };
}

function tasksOf(place: Place, agent: string): Task[] {
  return readTeam(place).tasks.filter((task) => isOpen(task) && task.to === agent && task.kind === 'handoff');
}

async function briefOf(context: TeamContext, agent: string): Promise<string | undefined> {
  const { session: wanted } = memberOf(context, agent);
  const sources = SOURCES.filter((source) => source.agent === agent);
  for (const session of projectSessions(context.host, sources, context.project)) {
    if (wanted && session.id !== wanted) continue;
    return (await buildBrief(context, await captureSession(context, session), { maxTokens: BRIEF_TOKENS })).text;
  }
  return undefined;
}
