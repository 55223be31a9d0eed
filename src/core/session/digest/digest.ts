import { keepEnds, oneLine } from '../../system/text';
import type { Action, CallEvent, Outcome, Place, ResultEvent, SessionEvent } from '../events';
import type { Fold } from '../fold';
import { finishOutline, outlineFold, shortLine, stepOutline, type Outline } from '../outline';
import { draft, type Passage } from '../passage';
import { attemptIn, IMPORT_MARK } from '../prompts';
import { errorLines } from './error-lines';
import { addReply, dropReply, followReply, startNotes, type Notes } from './notes';
import { addRun, rewindRuns, type Runs } from './runs';
import { updateTodos, type TodoHistory } from './todos';
import {
  addAnswer,
  addMessage,
  addRejection,
  pasteGap,
  questionIn,
  rewindWords,
  startWords,
  type Words,
} from './words';
import { recordWrites, rewindWork, startCall, startWork, takeCall, type Call, type Work } from './work';

/**
 * All that a brief needs of a session, in a size that does not grow with it. What is made at every step has all its
 * fields from the start, and no spread: V8 compiles the fold again for each new shape.
 */
export interface Digest {
  outline: Outline;
  words: Words;
  notes: Notes;
  work: Work;
  runs: Runs;
  todos: TodoHistory;
  plans: (Text & { approved?: boolean })[];
  summaries: Text[];
  reports: (Text & { from: Passage })[];
  recent: Turn[];
  /** The turn of the last message that started the agent off. */
  requestTurn: number;
  openQuestion?: Passage;
  /** All so far is an imported conversation. */
  imported?: boolean;
  /** The ids of the user's mail that came by a tool or a hook. */
  mailHeard?: string[];
  /** It has called Relay since it last spoke. */
  asksForMail?: boolean;
  /** Fingerprints of the last edits, each as the edit that would undo it. */
  undoKeys: number[];
}

export interface Text {
  turn: number;
  text: Passage;
}

export type Turn = (Text & { role: 'user' | 'agent' }) | ToolTurn;

export interface ToolTurn extends Pick<Call, 'id' | 'turn' | 'type' | 'tool' | 'subject'> {
  role: 'tool';
  check?: boolean;
  outcome?: Outcome;
  output?: Passage;
}

export const DEFAULT_TURNS = 25;
const MAX_REPORTS = 10;
const MAX_UNDO_KEYS = 20;

export function digestFold(turns: number): Fold<Digest> {
  const keep = Math.max(turns, DEFAULT_TURNS);
  return {
    name: keep === DEFAULT_TURNS ? 'digests' : `digests-${keep}`,
    start: () => ({
      outline: outlineFold.start(),
      words: startWords(),
      notes: startNotes(),
      work: startWork(),
      runs: { failures: [], passes: [] },
      todos: [],
      plans: [],
      summaries: [],
      reports: [],
      recent: [],
      requestTurn: 0,
      undoKeys: [],
    }),
    step(digest, event, place) {
      stepOutline(digest.outline, event, place);
      step(digest, event, place);
      if (digest.recent.length > keep) digest.recent.shift();
    },
    finish: (digest) => finishOutline(digest.outline),
  };
}

function step(digest: Digest, event: SessionEvent, place: Place): void {
  const { turn } = place;
  switch (event.kind) {
    case 'prompt':
      return hear(digest, event, turn);
    case 'answer':
      return addAnswer(digest.words, turn, event.question, event.text);
    case 'reply':
      if (!event.text) return;
      addReply(digest.notes, event.text, turn);
      digest.openQuestion = questionIn(event.text);
      digest.recent.push(spoken('agent', event.text, turn));
      return;
    case 'call':
      return beginCall(digest, event, place);
    case 'result':
      return endCall(digest, event, turn);
    case 'todos':
    case 'todo':
      return updateTodos(digest.todos, event, turn, digest.requestTurn);
    // The plan and the summary before the newest are kept too, for a rewind.
    case 'plan':
      digest.plans = [...digest.plans.filter(({ approved }) => approved).slice(-1), longText(event.text, turn, 10_000)];
      return;
    case 'plan-approved':
      Object.assign(digest.plans.at(-1) ?? {}, { approved: true });
      return;
    case 'summary':
      digest.summaries = [...digest.summaries.slice(-1), longText(event.text, turn, 10_000, withoutCode)];
      return;
    case 'report': {
      const from =
        digest.work.pending.find(({ id }) => id === event.call)?.subject ?? draft(event.from ?? '', shortLine);
      if (digest.reports.push({ from, ...longText(event.text, turn, 2000) }) > MAX_REPORTS) digest.reports.shift();
      return;
    }
    case 'rewind':
      return rewind(digest, event.to);
    default:
  }
}

function longText(text: string, turn: number, limit: number, tidy = (whole: string) => whole): Text {
  return { turn, text: draft(text, (whole) => keepEnds(tidy(whole).trim(), limit, pasteGap(turn))) };
}

function spoken(role: 'user' | 'agent', text: string, turn: number): Turn {
  return { role, turn, text: longText(text, turn, 3000).text };
}

/** A summary quotes source at length, which is on disk and may since have changed. */
function withoutCode(summary: string): string {
  return summary.replace(/^ {0,12}```\w+\n[^]*?(?:```\n?|(?![^]))/gm, '');
}

function hear(digest: Digest, prompt: { text: string; midTurn?: boolean }, turn: number): void {
  if (!prompt.midTurn) digest.requestTurn = turn;
  followReply(digest.notes, 'other');
  if (prompt.text.startsWith(IMPORT_MARK)) digest.imported = true;
  if (attemptIn(prompt.text)) {
    // The lineage already holds what was imported, and knows who said it.
    if (digest.imported) rewind(digest, 0);
    digest.imported = undefined;
    return;
  }
  const limited = digest.outline.limit !== undefined;
  addMessage(
    digest.words,
    { text: prompt.text, midTurn: prompt.midTurn, limited },
    turn,
    prompt.midTurn ? undefined : digest.openQuestion,
  );
  digest.openQuestion = undefined;
  for (const failure of digest.runs.failures) failure.requestsSince++;
  digest.recent.push(spoken('user', prompt.text, turn));
}

function beginCall(digest: Digest, event: CallEvent, place: Place): void {
  const call = startCall(digest.work, event, place);
  const { id, turn, type, tool, subject, command, writes } = call;
  if (event.bySubagent || type === 'bookkeeping') return;
  const undoes = command
    ? command.undoes && Object.keys(digest.work.files).length > 0
    : undoesAnEdit(digest, event.action);
  call.announcedAt = digest.notes.openTurn;
  followReply(digest.notes, undoes ? 'undo' : writes ? 'edit' : 'other');
  digest.openQuestion = undefined;
  const looks = command?.role === 'look' && !writes;
  digest.recent.push({
    role: 'tool',
    id,
    turn,
    type: looks ? 'look' : type,
    tool,
    subject,
    check: command?.role === 'check',
    outcome: undefined,
    output: undefined,
  });
}

function undoesAnEdit({ undoKeys }: Digest, action: Action): boolean {
  if (action.type !== 'edit' || action.before === undefined || action.after === undefined) return false;
  const [before, after] = [sketch(action.before), sketch(action.after)];
  if (undoKeys.push(after * 2 ** 26 + before) > MAX_UNDO_KEYS) undoKeys.shift();
  return undoKeys.includes(before * 2 ** 26 + after) && before !== after;
}

/** Its length and its ends tell one edit from the few around it, at a fraction of the cost of all of it. */
function sketch(text: string): number {
  let hash = text.length;
  for (let index = 0; index < text.length; index++) {
    if (index === 32) index = Math.max(index, text.length - 32);
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return hash >>> 6;
}

function endCall(digest: Digest, result: ResultEvent, turn: number): void {
  const call = takeCall(digest.work, result.id);
  if (!call) return;
  recordWrites(digest.work, call, result.outcome);
  if (call.bySubagent) return;
  let { outcome } = result;
  if (call.background && outcome === 'ok') outcome = 'unknown';
  else if (call.command) outcome = addRun(digest.runs, call, call.command, result);
  if (outcome === 'rejected') {
    addRejection(digest.words, turn, call);
    dropReply(digest.notes, call.announcedAt);
  }
  if (result.feedback) hear(digest, { text: result.feedback, midTurn: true }, turn);

  const shown = digest.recent.findLast(
    (entry) => entry.turn === call.turn && entry.role === 'tool' && entry.id === call.id,
  );
  if (shown?.role !== 'tool') return;
  shown.outcome = outcome;
  const output = (): string => result.output();
  if (outcome === 'failed') shown.output = draft(output, (whole) => errorLines(whole, 300));
  else if (outcome === 'ok' && (shown.type === 'command' || shown.type === 'other')) {
    shown.output = draft(output, (whole) => oneLine(keepEnds(whole.trim(), 240)));
  }
}

function rewind(digest: Digest, to: number): void {
  const live = <Item extends { turn: number }>(items: Item[]): Item[] => items.filter(({ turn }) => turn < to);
  rewindWords(digest.words, to);
  rewindWork(digest.work, to);
  rewindRuns(digest.runs, to);
  digest.notes.items = live(digest.notes.items);
  digest.todos = live(digest.todos);
  digest.plans = live(digest.plans);
  digest.summaries = live(digest.summaries);
  digest.reports = live(digest.reports);
  digest.recent = live(digest.recent);
  digest.openQuestion = undefined;
}
