import { preview } from '../system/text';
import type { FaultKind, LimitKind, Place, SessionEvent, StopEvent } from './events';
import type { Fold } from './fold';
import { draft, type Passage } from './passage';
import { attemptIn, IMPORT_MARK, isNudge } from './prompts';

/** What a list, a watcher or a pick-up check needs of a session. Every digest holds one too. */
export interface Outline {
  turns: number;
  /** The turn of the first prompt of any kind. */
  openedAt?: number;
  lastAt?: string;
  branch?: Passage;
  title?: Passage;
  firstRequest?: { turn: number; text: Passage; nudge: boolean };
  phase: 'working' | 'retrying' | 'answered' | 'interrupted' | 'stopped';
  /** Unknown unless the agent records it. */
  turnIsOpen?: boolean;
  limit?: Limit;
  fault?: { kind: FaultKind; message: Passage };
  /** The prompts that Relay gave this session, and whether a model answered each. */
  attempts: { id: string; answered: boolean }[];
}

export interface Limit {
  kind: LimitKind;
  message: Passage;
  /** The first record's turn. Later records without a reply between them are the same limit. */
  firstTurn: number;
  at?: string;
  /** ISO time; null when none is stated; undefined until the message has been read. */
  resetsAt?: string | null;
  model?: string;
}

export const shortLine = (text: string): string => preview(text, 300);

export const outlineFold: Fold<Outline> = {
  name: 'outlines',
  start: () => ({ turns: 0, phase: 'answered', attempts: [] }),
  step: stepOutline,
  finish: finishOutline,
};

export function stepOutline(outline: Outline, event: SessionEvent, place: Place): void {
  if (place.at) outline.lastAt = place.at;
  switch (event.kind) {
    case 'context':
      if (event.branch) outline.branch = draft(event.branch, shortLine);
      if (event.title) outline.title = draft(event.title, shortLine);
      break;
    case 'prompt':
      outline.turns++;
      outline.openedAt ??= place.turn;
      outline.phase = 'working';
      noteRequest(outline, event.text, place.turn);
      break;
    case 'reply':
      if (event.text) outline.turns++;
      modelAnswered(outline, event.text ? 'answered' : 'working');
      break;
    case 'call':
      if (event.bySubagent || event.unattended) break;
      outline.turns++;
      modelAnswered(outline, 'working');
      break;
    case 'turn':
      outline.turnIsOpen = event.open;
      break;
    case 'retry':
      outline.phase = 'retrying';
      break;
    case 'interrupt':
      outline.phase = 'interrupted';
      break;
    case 'rewind':
      noteRewind(outline, event.to);
      break;
    case 'stop':
      noteStop(outline, event, place);
      break;
    default:
  }
}

export async function finishOutline({ limit }: Outline): Promise<void> {
  if (!limit || limit.resetsAt !== undefined) return;
  limit.resetsAt = null;
  // The date libraries take longer to load than the rest of a run, and most records carry an epoch.
  if (!limit.at || !/(?:reset|again|access).*\d/i.test(limit.message.text)) return;
  const { readResetTime } = await import('./reset-time');
  limit.resetsAt = (await readResetTime(limit.message.text, limit.at)) ?? null;
}

function noteRequest(outline: Outline, text: string, turn: number): void {
  if (text.startsWith(IMPORT_MARK)) return;
  const attempt = attemptIn(text);
  if (attempt) {
    if (outline.attempts.at(-1)?.id === attempt) return;
    outline.attempts = [...outline.attempts.slice(-19), { id: attempt, answered: false }];
  } else if (!outline.firstRequest || (outline.firstRequest.nudge && !isNudge(text))) {
    outline.firstRequest = { turn, text: draft(text, shortLine), nudge: isNudge(text) };
  }
}

/** A session that is undone to its start is empty again, and must not pass for the newest work. */
function noteRewind(outline: Outline, to: number): void {
  if (outline.firstRequest && outline.firstRequest.turn >= to) outline.firstRequest = undefined;
  if (outline.phase === 'working') outline.phase = 'answered';
  if (to > (outline.openedAt ?? 0)) return;
  outline.turns = 0;
  outline.openedAt = undefined;
}

/** Only a real model's reply ends a limit. */
function modelAnswered(outline: Outline, phase: Outline['phase']): void {
  outline.phase = phase;
  outline.limit = undefined;
  outline.fault = undefined;
  const attempt = outline.attempts.at(-1);
  if (attempt) attempt.answered = true;
}

function noteStop(outline: Outline, { cause, message, resetsAt, model }: StopEvent, { turn, at }: Place): void {
  outline.phase = 'stopped';
  if (cause !== 'usage' && cause !== 'throttle' && cause !== 'billing') {
    outline.fault = { kind: cause, message: draft(message, shortLine) };
    return;
  }
  const reset = new Date((resetsAt ?? NaN) * 1000);
  outline.fault = undefined;
  outline.limit = {
    kind: cause,
    message: draft(message, shortLine),
    firstTurn: outline.limit?.firstTurn ?? turn,
    at,
    resetsAt: Number.isNaN(reset.getTime()) ? undefined : reset.toISOString(),
    model: model && /^[\w .-]{1,30}$/.test(model) ? model : undefined,
  };
}
