/** What the agents' readers have in common. */
import { readFileSync, statSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { todoStatus, type Action, type Emit, type Outcome, type SessionEvent, type StopEvent } from '../session/events';
import { unreadable } from '../session/fold';
import { withoutBom } from '../session/lines';
import type { Placed } from '../session/source';
import { asFields, asList, asNumber, asText, parseFields, type Fields } from '../system/json';

/** A document is parsed at once, which takes several times its size in memory. */
const MAX_DOCUMENT_BYTES = 256 * 2 ** 20;
/** Gemini CLI draws the same line between a 429 that it waits out and one that it gives up on. */
const LONGEST_THROTTLE_SECONDS = 300;
const UNIT_SECONDS: Record<string, number> = { d: 86_400, h: 3600, m: 60, s: 1 };

/** For a session that is one JSON value. */
export function readDocument(path: string): Fields {
  try {
    if (statSync(path).size > MAX_DOCUMENT_BYTES)
      throw new Error(`it is one JSON document of over ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB`);
    // The parser's own message would quote the session, unredacted.
    const document = parseFields(withoutBom(readFileSync(path, 'utf8')));
    if (!document) throw new Error('its JSON is cut short or corrupt');
    return document;
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

/** The events that `read` emits, placed at one turn. */
export function eventsAt(turn: number, read: (emit: Emit) => void): Placed[] {
  const events: Placed[] = [];
  read((event, at) => events.push([event, { turn, at }]));
  return events;
}

/** The texts of content that is a string or a list of blocks. */
export function textsIn(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return asList(content)
    .map((block) => asText(block) ?? asText(asFields(block).text))
    .filter((text) => text !== undefined);
}

export function todoList(todos: unknown, textKey: string): SessionEvent {
  const items = asList(todos)
    .map(asFields)
    .filter(({ status }) => status !== 'cancelled')
    .map((todo) => ({ text: asText(todo[textKey]) ?? '', status: todoStatus(todo.status) }));
  return { kind: 'todos', items };
}

/** As decoded `key: value` lines, since JSON escapes can hide a secret from the scanner. */
export function otherAction(input: Fields): Action {
  const lines = Object.entries(input).flatMap(([key, value]) => (typeof value === 'string' ? `${key}: ${value}` : []));
  return { type: 'other', subject: lines.join('\n') };
}

export function askAction(questions: unknown): Action {
  const asked = asList(questions).flatMap((question) => asText(asFields(question).question) ?? []);
  return { type: 'ask', subject: asked.join(' ') };
}

/** `answers` are in the order of `questions`. Each is a text or a list of the options chosen. */
export function emitAnswers(questions: unknown, answers: readonly unknown[], emit: Emit): void {
  for (const [index, asked] of asList(questions).entries()) {
    const text = textsIn(answers[index]).join(', ');
    if (text) emit({ kind: 'answer', question: asText(asFields(asked).question) ?? '', text });
  }
}

export function editAction(cwd: string | undefined, path: unknown, before: unknown, after: unknown): Action {
  const paths = typeof path === 'string' ? [resolveIn(cwd, path)] : [];
  return { type: 'edit', paths, before: asText(before), after: asText(after) };
}

/** For a patch in OpenAI's format. */
export function patchAction(patch: string, cwd: string | undefined): Action {
  const headings = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return { type: 'edit', paths: [...new Set([...headings].map(([, path = '']) => resolveIn(cwd, path.trim())))] };
}

export function exitOutcome(exitCode: number): Outcome {
  return exitCode === 0 ? 'ok' : 'failed';
}

/** A failed command may print nothing, so its exit code leads its output. */
export function withExitCode(exitCode: unknown, output: string): string {
  return asNumber(exitCode) ? `Exit code ${String(exitCode)}\n${output}` : output;
}

/** For an agent's own error record that has an HTTP status, or only the provider's words. */
export function causeOfHttpError(status: number | undefined, message: string): StopEvent['cause'] {
  if (
    status === 402 ||
    /insufficient[_ ](?:quota|balance|credits|funds)|credit balance is too low|spend(?:ing)? cap/i.test(message)
  )
    return 'billing';
  if (status === 429)
    return /usage.?limit|(?:daily|weekly|monthly) (?:\w+ )?(?:quota|limit)|per.?day/i.test(message)
      ? 'usage'
      : 'throttle';
  if (status === 401 || status === 403) return 'auth';
  if (status === 413) return 'length';
  return status !== undefined && status >= 500 ? 'server' : 'other';
}

/** A throttle whose wait is long is a usage limit: retrying will not help. */
export function stopWithWait(
  cause: StopEvent['cause'],
  message: string,
  at: string | undefined,
  waitSeconds = waitIn(message),
): StopEvent {
  if (waitSeconds === undefined || (cause !== 'usage' && cause !== 'throttle')) return { kind: 'stop', cause, message };
  const resetsAt = Math.ceil(Date.parse(at ?? '') / 1000 + waitSeconds) || undefined;
  return { kind: 'stop', cause: waitSeconds > LONGEST_THROTTLE_SECONDS ? 'usage' : cause, message, resetsAt };
}

/** In seconds, from "reset after 2h3m4s", "retry in 45.8s" or "try again in 1 hour 5 minutes". */
function waitIn(message: string): number | undefined {
  const phrase = /\b(?:resets?|retry|try again) (?:in|after) ((?:[\d.]+ ?[a-z]+(?:,? (?:and )?)?){1,4})/i.exec(message);
  const parts = [...(phrase?.[1] ?? '').toLowerCase().matchAll(/([\d.]+) ?(ms|milli|[dhms](?!onth))/g)];
  if (parts.length === 0) return undefined;
  return parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_SECONDS[unit] ?? 0.001), 0);
}

/** The style comes from the path, since a transcript may have been written on another system. */
export function resolveIn(folder: string | undefined, path: string): string {
  if (!folder || win32.isAbsolute(path)) return path;
  return (folder.startsWith('/') ? posix : win32).join(folder, path);
}
