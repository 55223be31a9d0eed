import { fingerprint } from '../../system/ids';
import { cleanText, preview } from '../../system/text';
import { draft, type Passage } from '../passage';
import { measureNovelty, startNovelty, type Novelty } from './novelty';
import { isChoice, isNarration, isReason, isRetreat, isRoutine } from './wording';

/**
 * The lines of the agent's prose that are worth passing on. Three signs add up: the line says something that the
 * session has not said before, an edit or an undo follows it, and it is worded as a choice, a reason or a retreat.
 * Any two are enough, so wording that the patterns do not know is still kept.
 */
export interface Notes {
  items: Note[];
  novelty: Novelty;
  /** The turn of the reply that the next call will follow. */
  openTurn?: number;
}

export interface Note {
  key: string;
  turn: number;
  kind: 'decision' | 'dropped' | 'finding';
  weight: number;
  text: Passage;
}

export const WORTH_TELLING = 3.5;

const WEIGHT = { novelty: 3, finding: 0, decision: 2, dropped: 3, reason: 1.5, edit: 1.5, undo: 3, listItem: -1 };
const MAX_NOTES = 60;
const MAX_PER_REPLY = 3;
const MAX_LINE = 2000;
const MIN_LINE = 12;

export function startNotes(): Notes {
  return { items: [], novelty: startNovelty() };
}

export function addReply(notes: Notes, reply: string, turn: number): void {
  const text = cleanText(reply);
  const found: Note[] = [];
  for (const line of proseLines(text)) {
    const novelty = measureNovelty(notes.novelty, text, line.from, line.to);
    const note = weigh(text, line, novelty, turn, found[MAX_PER_REPLY - 1]?.weight ?? 0);
    if (!note || notes.items.some(({ key }) => key === note.key)) continue;
    found.push(note);
    found.sort((a, b) => b.weight - a.weight);
  }
  notes.openTurn = found.length > 0 ? turn : undefined;
  if (found.length === 0) return;
  for (const note of found.slice(0, MAX_PER_REPLY)) {
    // Room is made first, so that a new note lives to see what follows it.
    if (notes.items.length >= MAX_NOTES) {
      const weakest = notes.items.reduce((least, item) => (item.weight < least.weight ? item : least));
      notes.items.splice(notes.items.indexOf(weakest), 1);
    }
    notes.items.push(note);
  }
}

/** Tells the last reply's notes what the agent did next. */
export function followReply(notes: Notes, deed: 'edit' | 'undo' | 'other'): void {
  const { openTurn } = notes;
  notes.openTurn = undefined;
  if (openTurn === undefined || deed === 'other') return;
  for (const note of notes.items.filter(({ turn }) => turn === openTurn)) {
    note.weight += WEIGHT[deed];
    if (deed === 'undo') note.kind = 'dropped';
  }
}

/** What a reply set out to do was refused, so its reasons no longer stand. */
export function dropReply(notes: Notes, turn: number | undefined): void {
  notes.items = notes.items.filter((note) => note.turn !== turn || note.kind === 'finding');
}

interface Span {
  from: number;
  to: number;
  listItem?: boolean;
}

/** Lines outside code blocks, tables and headings, without their list marks. */
function proseLines(text: string): Span[] {
  const lines: Span[] = [];
  let inCode = false;
  for (let from = 0, to; from < text.length; from = to + 1) {
    to = text.indexOf('\n', from);
    if (to === -1) to = text.length;
    const mark = /^ *(?:(```|~~~)|([|#>])|([-*•] |\d+[.)] ))/.exec(text.slice(from, Math.min(to, from + 16)));
    if (mark?.[1]) inCode = !inCode;
    else if (!inCode && !mark?.[2] && to - from >= MIN_LINE) {
      lines.push({ from: from + (mark?.[0].length ?? 0), to: Math.min(to, from + MAX_LINE), listItem: mark !== null });
    }
  }
  return lines;
}

/** Nothing for a line that weighs no more than `floor`. Its wording is judged first, since that rules out the most. */
function weigh(text: string, line: Span, novelty: number, turn: number, floor: number): Note | undefined {
  const whole = text.slice(line.from, line.to);
  let kind = kindOf(whole);
  if (novelty < 0.3 && kind === 'finding') return undefined;
  const base = WEIGHT.novelty * Math.min(1, novelty / 0.7) + (line.listItem ? WEIGHT.listItem : 0);
  const weightOf = (words: string): number => base + WEIGHT[kind] + (isReason(words) ? WEIGHT.reason : 0);
  const counts = (weight: number): boolean => weight > floor && weight + WEIGHT.edit >= WORTH_TELLING;
  let weight = weightOf(whole);
  const range = counts(weight) ? withoutNarration(whole, line.from) : undefined;
  if (!range || range[1] - range[0] < MIN_LINE) return undefined;
  const kept = text.slice(...range);
  if (kept.length < whole.length) {
    kind = kindOf(kept);
    weight = weightOf(kept);
  }
  if (!counts(weight) || (kind === 'finding' && isRoutine(kept))) return undefined;
  return { key: fingerprint(kept), turn, kind, weight, text: draft(text, (redacted) => preview(redacted, 600), range) };
}

function kindOf(words: string): Note['kind'] {
  return isRetreat(words) ? 'dropped' : isChoice(words) ? 'decision' : 'finding';
}

/** From the first sentence that says something to the last. */
function withoutNarration(line: string, offset: number): [number, number] | undefined {
  let range: [number, number] | undefined;
  let from = offset;
  for (const sentence of line.split(/(?<=[.!?] )/)) {
    if (!isNarration(sentence.trim())) range = [range?.[0] ?? from, from + sentence.length];
    from += sentence.length;
  }
  return range;
}
