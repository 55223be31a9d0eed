import { isTeamEntry, type Entry } from '../../ledger/entries';
import { RelayError } from '../../system/errors';
import { keepHead } from '../../system/text';
import { coordinatorBinds } from '../guard/coordinator';
import type { Unread } from '../inboxes';
import type { Place } from '../place';
import { readPolicy } from '../rules/policy';
import { usageOf, type Usage } from '../rules/usage';
import { rulesFor } from '../rules/wording';
import { isOpen, isPending, isUnfinished, readTeam, type Task } from '../state';
import { answerOf } from '../workers/answers';
import { partiesOf, textOf } from './describe';
import { readOverview } from './overview';
import { findEntry, readTimeline } from './timeline';

/** What the tools tell an agent of the team, within the usage preset. */

export const VIEWS = ['summary', 'recent', 'raw'] as const satisfies (keyof Usage['chars'])[];

const UNREAD = 'Unread. Call get_messages.';

export async function boardFor(place: Place, agent: string): Promise<object> {
  const { team, members, inbox, tasks, artifacts, jobs, proposals, blockers, policy } = await readOverview(place);
  const { items, chars } = usageOf(policy);
  const cut = (text: string): string => keepHead(text, chars.summary);
  const unread = unreadIds(inbox, agent);
  const askOf = (task: Task): string => (task.to === agent && isOpen(task) ? task.text : cut(task.text));
  const show = (task: Task): object => ({
    ...pick(task, ['id', 'kind', 'by', 'to', 'status', 'reason', 'files']),
    ask: unread.has(task.id) ? UNREAD : askOf(task),
    answer: task.answer && { id: task.answer.id, text: unread.has(task.answer.id) ? UNREAD : cut(task.answer.text) },
  });
  return {
    session: team,
    members: members.map((member) => pick(member, ['agent', 'state', 'unread', 'resetsAt'])),
    policy: pick(policy, ['coordinator', 'read_only', 'finality', 'autonomy']),
    rules: rulesFor(policy, agent, await coordinatorBinds(place, agent)),
    openTasks: tasks.filter(isOpen).map(show),
    finishedTasks: tasks
      .filter((task) => !isOpen(task))
      .slice(-items)
      .map(show),
    blockers,
    proposals: [...proposals.filter((each) => !isPending(each)).slice(-1), ...proposals.filter(isPending)].map(
      ({ id, by, text, decision }) => ({
        id,
        by,
        summary: cut(text),
        verdict: decision?.verdict ?? 'pending',
        reason: decision?.text,
      }),
    ),
    artifacts: artifacts.slice(-items).map((artifact) => pick(artifact, ['id', 'by', 'kind', 'title', 'status'])),
    workers: jobs.filter(isUnfinished).map((job) => pick(job, ['id', 'agent', 'state', 'label'])),
  };
}

/** Oldest first. An entry that is asked for by id comes whole. */
export function historyFor(
  place: Place,
  agent: string,
  { limit, view = 'summary', id }: { limit?: number; view?: (typeof VIEWS)[number]; id?: string },
): object {
  const {
    entries: [usual, most],
    chars,
  } = usageOf(readPolicy(place));
  const { inbox, tasks } = readTeam(place);
  const unread = unreadIds(inbox, agent);
  const show = (entry: Entry, room: number): object => {
    const own = 'id' in entry ? entry.id : undefined;
    const text = textOf(entry);
    const head = { id: own, at: entry.at, type: entry.type, who: partiesOf(entry) };
    if (own && unread.has(own)) return { ...head, text: UNREAD };
    const details =
      view === 'raw' || room === Infinity
        ? pick(entry as Record<string, unknown> & Entry, ['reason', 'files', 'evidence', 'risk'])
        : {};
    return { ...head, ...details, text: keepHead(text, room), cut: text.length > room || undefined };
  };
  if (id) {
    const entry = findEntry(place, id);
    if (!entry || !isTeamEntry(entry)) throw new RelayError('usage', `There is no entry "${id}".`);
    const task = tasks.find((each) => each.id === id);
    const answer = entry.type === 'job' ? answerOf(place, id) : task?.answer?.id;
    return { ...show(entry, Infinity), status: task?.status, answer };
  }
  const { entries } = readTimeline(place, { limit: Math.min(limit ?? usual, most) });
  return {
    entries: entries.reverse().map((entry) => show(entry, chars[view])),
    yourOpenTasks: tasks.filter((task) => isOpen(task) && task.to === agent).map((task) => task.id),
  };
}

/** Showing these here too would show them twice. */
function unreadIds(inbox: readonly Unread[], agent: string): Set<string> {
  return new Set(inbox.flatMap(({ mail }) => (mail.to === agent ? mail.id : [])));
}

function pick<Whole extends object, Key extends keyof Whole>(whole: Whole, keys: Key[]): Pick<Whole, Key> {
  return Object.fromEntries(keys.map((key) => [key, whole[key]])) as Pick<Whole, Key>;
}
