import { fingerprint } from '../../system/ids';
import { keepEnds, oneLine } from '../../system/text';
import type { Action, CallEvent, Outcome, Place } from '../events';
import type { Fold } from '../fold';
import { draft, type Passage } from '../passage';
import { describeCommand, type CommandFacts } from './commands';

/** Calls that await a result, and the files that finished calls changed. */
export interface Work {
  pending: Call[];
  files: Record<string, FileChange>;
  /** No file was first changed, or failed to be, after this turn. */
  lastNews: number;
}

export interface Call extends Place {
  id: string;
  type: Action['type'];
  tool: Passage;
  subject: Passage;
  command?: CommandFacts;
  background?: boolean;
  writes?: Write[];
  bySubagent?: boolean;
  /** The turn of the reply that led up to it. */
  announcedAt?: number;
}

interface Write {
  key: string;
  path: Passage;
}

export interface FileChange extends Place {
  path: Passage;
  firstTurn: number;
  edits: number;
  by: 'tool' | 'shell' | 'subagent';
  /** The turn of an edit that failed, with no good one after it. */
  failedAt?: number;
}

const MAX_PENDING = 50;
const MAX_FILES = 400;
const MAX_WRITES = 100;

const subjectLine = (text: string): string => keepEnds(oneLine(text), 300);
const pathLine = (text: string): string => keepEnds(text.replaceAll('\n', ' '), 1000);

export function startWork(): Work {
  return { pending: [], files: {}, lastNews: 0 };
}

/** A subagent's own file matters only for what it changed. */
export const subagentFold: Fold<Work> = {
  name: 'subagents',
  start: startWork,
  step(work, event, place) {
    if (event.kind === 'call') startCall(work, { ...event, bySubagent: true }, place);
    if (event.kind === 'result') {
      const call = takeCall(work, event.id);
      if (call) recordWrites(work, call, event.outcome);
    }
  },
};

export function startCall(work: Work, { id, tool, action, bySubagent }: CallEvent, { turn, at }: Place): Call {
  const command = action.type === 'command' ? describeCommand(action.command, action.cwd) : undefined;
  const paths = action.type === 'edit' ? action.paths : command?.writes;
  const call: Call = {
    id,
    turn,
    at,
    type: action.type,
    tool: draft(tool, subjectLine),
    subject: draft(subjectOf(action), subjectLine),
    command: command?.facts,
    background: action.type === 'command' ? action.background : undefined,
    writes: paths?.length ? writesTo(paths) : undefined,
    bySubagent,
    announcedAt: undefined,
  };
  if (work.pending.push(call) > MAX_PENDING) work.pending.shift();
  return call;
}

function writesTo(paths: string[]): Write[] {
  const writes: Write[] = [];
  for (const path of paths.slice(0, MAX_WRITES))
    writes.push({ key: `f${fingerprint(path)}`, path: draft(path, pathLine) });
  return writes;
}

export function takeCall(work: Work, id: string): Call | undefined {
  const index = work.pending.findIndex((call) => call.id === id);
  if (index === work.pending.length - 1) return work.pending.pop();
  return index < 0 ? undefined : work.pending.splice(index, 1)[0];
}

export function recordWrites(work: Work, { writes, turn, at, type, bySubagent }: Call, outcome: Outcome): void {
  const failedEdit = outcome === 'failed' && type === 'edit' && !bySubagent;
  if (!writes || (outcome !== 'ok' && !failedEdit)) return;
  const by = bySubagent ? 'subagent' : type === 'edit' ? 'tool' : 'shell';
  for (const { key, path } of writes) {
    const file =
      work.files[key] ??
      addFile(work, key, { path, firstTurn: turn, turn, at: undefined, edits: 0, by, failedAt: undefined });
    if (failedEdit || file.firstTurn === turn) work.lastNews = Math.max(work.lastNews, turn);
    file.failedAt = failedEdit ? turn : undefined;
    if (failedEdit) continue;
    file.turn = turn;
    file.at = at;
    file.edits++;
  }
}

/** A rewind may or may not have restored the files. Git tells, so the undone edits are not claimed. */
export function rewindWork(work: Work, to: number): void {
  work.pending = work.pending.filter(({ turn }) => turn < to);
  if (work.lastNews < to) return;
  for (const key of Object.keys(work.files)) {
    const file = work.files[key];
    if (file && file.firstTurn >= to) Reflect.deleteProperty(work.files, key);
    else if (file && (file.failedAt ?? 0) >= to) file.failedAt = undefined;
  }
}

function addFile(work: Work, key: string, file: FileChange): FileChange {
  if (Object.keys(work.files).length >= MAX_FILES) {
    const kept = Object.entries(work.files)
      .sort(([, a], [, b]) => a.turn - b.turn)
      .slice(MAX_FILES / 10);
    work.files = Object.fromEntries(kept);
  }
  return (work.files[key] = file);
}

function subjectOf(action: Action): string {
  if (action.type === 'command') return action.command;
  if (action.type === 'edit') return action.paths.join(', ');
  return action.type === 'bookkeeping' ? '' : action.subject;
}
