import { isTeamEntry } from '../ledger/entries';
import { foldLedger, type Fold } from '../ledger/fold';
import {
  HUMAN,
  RELAY,
  type ArtifactEntry,
  type DecisionEntry,
  type JobEntry,
  type Mail,
  type MessageEntry,
  type NoteEntry,
  type Outcome,
  type ProposalEntry,
  type TaskEntry,
} from '../ledger/team-entries';
import { keepHead } from '../system/text';
import { inboxAfter, isMail, type Unread } from './inboxes';
import { ledgerOf, teamOf, type Place } from './place';

/** All that the ledger says of one named session. Lists are oldest first, and keep only the newest finished items. */
export interface TeamState {
  /** Every member's unread mail. */
  inbox: Unread[];
  tasks: Task[];
  artifacts: ArtifactEntry[];
  jobs: JobEntry[];
  proposals: Proposal[];
  /** How often the word has passed to an agent, from another or from Relay, since the user last took part. */
  exchanges: number;
  lastSpeaker?: string;
  lastAt?: string;
  /** Entries by type, since the last compaction. */
  counts: Record<string, number>;
}

export interface Task extends TaskEntry {
  status: 'open' | 'decided' | Outcome;
  /** Messages in a deliberation. */
  replies: number;
  /** The newest entry that named it, cut short. */
  answer?: { id: string; by: string; at: string; text: string };
}

export interface Proposal extends ProposalEntry {
  decision?: DecisionEntry;
}

export interface Spend {
  tokens: number;
  usd: number;
  /** Runs whose price is not known. `usd` holds an estimate for each. */
  unpriced: number;
}

export interface ProjectState {
  teams: Record<string, TeamState | undefined>;
  /** Across all named sessions: by UTC day, then by the jobs' purpose. */
  spend: Record<string, Partial<Record<JobEntry['purpose'], Spend>> | undefined>;
}

const FINISHED_KEPT = 25;
const PREVIEW_CHARS = 400;
const SPEND_DAYS = 31;

export function readProjectState(place: Place): ProjectState {
  return foldLedger(ledgerOf(place), TEAM_FOLD);
}

export function readTeam(place: Place): TeamState {
  return teamIn(readProjectState(place), teamOf(place));
}

export function teamIn({ teams }: ProjectState, id: string): TeamState {
  // A name such as "constructor" must not find what every object has.
  const known = Object.hasOwn(teams, id) ? teams[id] : undefined;
  return (
    known ?? (teams[id] = { inbox: [], tasks: [], artifacts: [], jobs: [], proposals: [], exchanges: 0, counts: {} })
  );
}

export const isOpen = ({ status }: Task): boolean => status === 'open';
export const isPending = ({ decision }: Proposal): boolean => !decision;
export const isUnfinished = ({ state }: JobEntry): boolean => state === 'queued' || state === 'running';

export function withPreview(artifact: ArtifactEntry): ArtifactEntry {
  return { ...artifact, text: keepHead(artifact.text, PREVIEW_CHARS) };
}

export const TEAM_FOLD: Fold<ProjectState> = {
  name: 'team-4',
  start: () => ({ teams: {}, spend: {} }),
  apply(project, entry) {
    if (!isTeamEntry(entry)) return;
    const team = teamIn(project, entry.team);
    team.counts[entry.type] = (team.counts[entry.type] ?? 0) + 1;
    team.lastAt = entry.at;
    if (entry.by === HUMAN) Object.assign(team, { exchanges: 0, lastSpeaker: undefined });
    team.inbox = inboxAfter(team.inbox, entry);
    if (isMail(entry)) countExchange(team, entry);
    if (entry.type === 'message' || entry.type === 'note' || entry.type === 'proposal') answer(team, entry);
    if (entry.type === 'task') team.tasks.push({ ...entry, status: 'open', replies: 0 });
    if (entry.type === 'proposal') team.proposals.push({ ...entry });
    if (entry.type === 'decision') decide(team, entry);
    if (entry.type === 'artifact') team.artifacts = [...team.artifacts, withPreview(entry)].slice(-FINISHED_KEPT);
    if (entry.type === 'job') {
      team.jobs = trim([...team.jobs.filter(({ id }) => id !== entry.id), entry], isUnfinished);
      charge(project, entry);
    }
  },
};

function countExchange(team: TeamState, mail: Mail): void {
  if (mail.by === RELAY && mail.to !== HUMAN) team.exchanges++;
  passWord(team, mail.by, mail.to);
}

function passWord(team: TeamState, by: string, to: string): void {
  if ([by, to].some((member) => member === HUMAN || member === RELAY)) return;
  if (team.lastSpeaker !== by) team.exchanges++;
  team.lastSpeaker = by;
}

function answer(team: TeamState, entry: MessageEntry | NoteEntry | ProposalEntry): void {
  const { id, by, at, about = [] } = entry;
  const outcome = (entry.type !== 'proposal' && entry.outcome) || 'done';
  for (const task of team.tasks.filter((each) => about.includes(each.id) && isOpen(each))) {
    task.answer = { id, by, at, text: keepHead(entry.text, PREVIEW_CHARS) };
    // An answer in a note ends its asker's wait as a message does.
    if (entry.type !== 'message' && by === task.to) passWord(team, by, task.by);
    // Only a written decision ends a deliberation.
    if (task.kind !== 'deliberation' || outcome !== 'done') task.status = outcome;
    else if (entry.type === 'message') task.replies++;
    else task.status = 'decided';
    if (!isOpen(task)) task.text = keepHead(task.text, PREVIEW_CHARS);
  }
  if (about.length > 0) team.tasks = trim(team.tasks, isOpen);
}

function decide(team: TeamState, decision: DecisionEntry): void {
  for (const proposal of team.proposals) if (proposal.id === decision.about[0]) proposal.decision ??= decision;
  team.proposals = trim(team.proposals, isPending);
}

function charge({ spend }: ProjectState, { at, purpose, tokens, usd, estimated = false }: JobEntry): void {
  if (tokens === undefined && usd === undefined) return;
  const total = ((spend[at.slice(0, 10)] ??= {})[purpose] ??= { tokens: 0, usd: 0, unpriced: 0 });
  total.tokens += tokens ?? 0;
  total.usd += usd ?? 0;
  total.unpriced += Number(estimated);
  for (const day of Object.keys(spend).sort().slice(0, -SPEND_DAYS)) Reflect.deleteProperty(spend, day);
}

function trim<Item>(items: Item[], isLive: (item: Item) => boolean): Item[] {
  const old = new Set(items.filter((item) => !isLive(item)).slice(0, -FINISHED_KEPT));
  return items.filter((item) => !old.has(item));
}
