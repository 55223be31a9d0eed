import { HUMAN, RELAY, type ArtifactEntry, type JobEntry, type TeamEntry } from '../../core/ledger/team-entries';
import { dollars, preview as shortened } from '../../core/system/text';
import { memberLabel } from '../../core/team/pair/agents';
import type { Task, TeamState } from '../../core/team/state';
import type { Row } from '../../protocol/team';
import { duration } from '../../protocol/time';

type Look = Pick<Row, 'icon' | 'tone'>;
type Facts = (string | false | undefined)[];
type Described = Look & { title: string; text?: string; facts: Facts };
type Remarks = (entry: TeamEntry) => Facts;

const PREVIEW_CHARS = 280;
const SUBJECT_CHARS = 32;

const TASK_ICONS = { handoff: 'arrow-swap', deliberation: 'comment-discussion', opportunity: 'lightbulb' };
/** In the sidebar a handoff is what happens at a limit, so the pair's is called a task. */
const TASK_KINDS = { handoff: 'Task', deliberation: 'Deliberation', opportunity: 'Find' };
/** The kinds whose own names mean nothing to a user. */
const ARTIFACT_NAMES: Partial<Record<ArtifactEntry['kind'], string>> = {
  headless_result: 'Worker’s answer',
  idle_opportunity: 'Find',
  idle_action_result: 'Investigation',
  idle_write_result: 'Gated write',
};
const GOOD: Look = { icon: 'pass', tone: 'good' };
const BAD: Look = { icon: 'error', tone: 'bad' };
const DROPPED: Look = { icon: 'circle-slash' };
const LOOKS: Record<string, Look | undefined> = {
  done: GOOD,
  decided: GOOD,
  passed: GOOD,
  accepted: GOOD,
  failed: BAD,
  timed_out: BAD,
  rejected: BAD,
  cancelled: DROPPED,
  declined: DROPPED,
  skipped: DROPPED,
  superseded: DROPPED,
  blocked: { icon: 'warning', tone: 'caution' },
  queued: { icon: 'watch' },
  running: { icon: 'play-circle' },
};

export function nameOf(member: string): string {
  return member === HUMAN ? 'You' : memberLabel(member);
}

/** "test_report" becomes "Test report". */
export function inWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

export function preview(text: string): string {
  return shortened(text, PREVIEW_CHARS);
}

export function tokenCount(tokens: number): string {
  return `${tokens.toLocaleString('en-US')} tokens`;
}

/** What a team's state adds to a row: how far unread mail has come, and what an answer is about. */
export function remarksOn({ inbox, tasks, proposals }: TeamState): Remarks {
  const deliveries = new Map(
    inbox.map(({ mail, state }) => [mail.id, mail.to === HUMAN ? 'Unread' : `${inWords(state)}, unread`]),
  );
  const subjects = new Map([...tasks, ...proposals].map(({ id, text }) => [id, text]));
  return (entry) => {
    const subject = 'about' in entry && subjects.get(entry.about?.[0] ?? '');
    return [subject && `On “${shortened(subject, SUBJECT_CHARS)}”`, deliveries.get(entry.id)];
  };
}

export function rowOf(entry: TeamEntry, remarks?: Remarks): Row {
  const { text = '', facts, ...rest } = describe(entry);
  const known = [...facts, ...(remarks?.(entry) ?? [])].filter(Boolean);
  return { id: entry.id, at: entry.at, ...rest, text: preview(text), facts: known.join(' · ') };
}

export function closedTaskRow(task: Task): Row {
  const row = rowOf(task, () => [inWords(task.status)]);
  return { ...row, ...LOOKS[task.status], at: task.answer?.at ?? row.at };
}

function describe(entry: TeamEntry): Described {
  const by = nameOf(entry.by);
  const title = 'to' in entry ? `${by} → ${nameOf(entry.to)}` : by;
  switch (entry.type) {
    case 'message':
    case 'note': {
      const kind = entry.type === 'note' ? 'Note' : entry.about?.length ? 'Reply' : undefined;
      const facts = [kind, entry.outcome && inWords(entry.outcome)];
      return { icon: entry.type === 'note' ? 'note' : kind ? 'reply' : 'comment', title, text: entry.text, facts };
    }
    case 'task':
      return { icon: TASK_ICONS[entry.kind], title, text: entry.text, facts: [TASK_KINDS[entry.kind]] };
    case 'proposal':
      return { icon: 'verified', title, text: entry.text, facts: ['Proposal to finish'] };
    case 'decision':
      return { ...DROPPED, ...LOOKS[entry.verdict], title, text: entry.text, facts: [`Proposal ${entry.verdict}`] };
    case 'artifact':
      return describeArtifact(entry);
    case 'job':
      return describeJob(entry);
    default:
      return { icon: 'circle-small', title, facts: [inWords(entry.type)] };
  }
}

function describeArtifact({ by, kind, title, text, status }: ArtifactEntry): Described {
  const source = by !== RELAY && `Claimed by ${memberLabel(by)}`;
  const facts = [ARTIFACT_NAMES[kind] ?? inWords(kind), status && status !== 'unknown' && inWords(status), source];
  return { icon: 'output', ...LOOKS[status ?? ''], title: preview(title), text, facts };
}

function describeJob({ agent, purpose, state, label, reason, ms, tokens, usd, estimated }: JobEntry): Described {
  return {
    ...DROPPED,
    ...LOOKS[state],
    title: `${memberLabel(agent)} · ${inWords(purpose)}`,
    text: [label, reason].filter(Boolean).join(': '),
    facts: [
      inWords(state),
      ms !== undefined && duration(ms),
      !!tokens && tokenCount(tokens),
      !!usd && `${estimated ? 'about ' : ''}${dollars(usd)}`,
    ],
  };
}
