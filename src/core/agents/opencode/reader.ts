import type { Emit } from '../../session/events';
import type { Placed, WholeReader } from '../../session/source';
import { asFields, asList, asNumber, asText, type Fields } from '../../system/json';
import { isoTime } from '../listing';
import { eventsAt, readDocument } from '../records';
import { readStop } from './limits';
import { readTool } from './tools';

export interface Message {
  info: Fields;
  parts: readonly Fields[];
}

/** What a session is called until a model has named it. */
const DEFAULT_TITLE = /^(?:New|Child) session - \d{4}-/;
/** Opens a command that the user ran with "!". Its answer is the shell's, not a model's. */
const USER_COMMAND = 'The following tool was executed by the user';

/** A turn is a message. */
export const exportReader: WholeReader = {
  readWhole(path) {
    const { info, messages } = readDocument(path);
    const all = asList(messages)
      .map(asFields)
      .map((message) => ({ info: asFields(message.info), parts: asList(message.parts).map(asFields) }));
    const undone = firstUndone(asFields(info));
    const end = undone === undefined ? -1 : all.findIndex((message) => message.info.id === undone);
    return [...readTitle(asFields(info)), ...readMessages(end < 0 ? all : all.slice(0, end), 0)];
  },
};

export function readTitle(session: Fields): Placed[] {
  const title = asText(session.title) ?? '';
  return DEFAULT_TITLE.test(title) ? [] : [[{ kind: 'context', title }, { turn: 0 }]];
}

/** Undone messages stay until the next prompt, so that the user can redo them. */
export function firstUndone(session: Fields): string | undefined {
  return asText(asFields(session.revert).messageID);
}

/** `previous` is the message at `turn`, which these follow. */
export function readMessages(messages: Iterable<Message>, turn: number, previous?: Message): Placed[] {
  const events: Placed[] = [];
  for (const message of messages) {
    events.push(...eventsAt(++turn, (emit) => readMessage(message, previous, emit)));
    previous = message;
  }
  return events;
}

function readMessage(message: Message, previous: Message | undefined, emit: Emit): void {
  const { created, completed } = asFields(message.info.time);
  if (message.info.role === 'user') {
    const busyUntil = asNumber(asFields(previous?.info.time).completed) ?? 0;
    const text = typedIn(message.parts);
    if (text) emit({ kind: 'prompt', text, midTurn: (asNumber(created) ?? Infinity) < busyUntil }, isoTime(created));
  } else {
    const byUser = previous?.parts.some(({ text, synthetic }) => synthetic === true && text === USER_COMMAND);
    readAnswer(message, isoTime(completed ?? created), (event, at) =>
      emit(byUser && event.kind === 'call' ? { ...event, unattended: true } : event, at),
    );
  }
}

/** OpenCode adds the files that were mentioned, and its own reminders, as synthetic parts. */
function typedIn(parts: readonly Fields[]): string {
  const typed = parts.flatMap((part) => {
    if (part.synthetic === true || part.ignored === true) return [];
    return asText(part.type === 'text' ? part.text : part.type === 'subtask' ? part.prompt : undefined) ?? [];
  });
  const hasImage = parts.some(({ mime }) => asText(mime)?.startsWith('image/'));
  return typed.join('\n').trim() || (hasImage ? '[Image]' : '');
}

function readAnswer({ info, parts }: Message, at: string | undefined, emitAt: Emit): void {
  const emit: Emit = (event) => emitAt(event, at);
  for (const part of parts) {
    const text = part.type === 'text' && part.synthetic !== true ? asText(part.text)?.trim() : undefined;
    if (part.type === 'tool') readTool(part, asText(asFields(info.path).cwd), emit);
    else if (text && info.summary === true) emit({ kind: 'summary', text });
    else if (info.summary !== true && (text || part.type === 'reasoning')) emit({ kind: 'reply', text: text ?? '' });
  }
  const error = asFields(info.error);
  if (error.name === 'MessageAbortedError') emit({ kind: 'interrupt' });
  else if (error.name !== undefined) emit(readStop(error, at));
}
