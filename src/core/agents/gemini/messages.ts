import type { Emit } from '../../session/events';
import { fingerprint } from '../../system/ids';
import { asFields, asList, asText, isFields, type Fields } from '../../system/json';
import { textsIn } from '../records';
import { isApiError, readStop } from './limits';
import { byId, remember, type Seen, type Whereabouts } from './seen';
import { readToolCall } from './tools';

/** Gemini writes a message again each time that it changes, so what has been told of each is remembered. */
export interface History {
  seen: Seen[];
  /** Compression writes its summary, and then the messages that it keeps under new ids. */
  copying?: boolean;
}

const CANCELLED = 'Request cancelled.';
const LOOP_NOTICE = 'System: Potential loop detected';
const INJECTED =
  /^(?:<(?:session|hook)_context>|This is the Gemini CLI\. We are setting up|(?:System: )?Please continue\.$|System: Potential loop detected|\[System: You |I ran the following shell command:\n|Here is (?:the user's editor context|a summary of changes in the user's editor context))/;
/** What the user types while the model works is wrapped, and may travel with a tool's result. */
const STEERING = /^User steering update:\n<user_input>\n([^]*)\n<\/user_input>/;
/** Replies that Gemini writes itself, to keep the roles in turn. */
const FILLER = /^(?:\[The previous response was interrupted|Binary content received\.)/;
const SUMMARY = /^(?:```\w*\s*)?(?:<scratchpad>[^]*<\/scratchpad>\s*)?<state_snapshot>/;
const REFERENCED_FILES = /\s*--- Content from referenced files ---[^]*/;

export function readMessage(history: History, message: Fields, where: Whereabouts, emitAt: Emit): void {
  const at = asText(message.timestamp);
  const emit: Emit = (event) => emitAt(event, at);
  const text = message.type === 'user' ? typedIn(message) : spokenIn(message.content);
  const said = text ? fingerprint(text.slice(0, 200)) : undefined;
  const id = asText(message.id) ?? String(where.turn);
  const known = byId(history.seen).get(id);
  const seen = known ?? remember(history.seen, { id, turn: where.turn });
  const isNews = said !== undefined && seen.said === undefined;
  seen.offset = where.offset;
  seen.length = where.length;
  seen.said ??= said;
  if (message.type === 'gemini' && FILLER.test(text)) return;
  seen.matters ||= message.type === 'gemini' || (message.type === 'user' && text !== '');

  if (message.type === 'user' && SUMMARY.test(text)) {
    history.copying = true;
    if (isNews)
      emit({
        kind: 'summary',
        text: text
          .replace(SUMMARY, '')
          .replace(/<\/state_snapshot>[^]*/, '')
          .trim(),
      });
  } else if (history.copying && isCopy(message)) {
    // A rewind to a copy goes back to where it was first said.
    if (said) seen.turn = history.seen.findLast((other) => other !== seen && other.said === said)?.turn ?? seen.turn;
  } else if (message.type === 'gemini') {
    if (isNews || !known) emit({ kind: 'reply', text });
    for (const call of asList(message.toolCalls)) readToolCall((seen.calls ??= {}), asFields(call), emit);
  } else if (isNews) {
    if (message.type === 'user') emit({ kind: 'prompt', text, midTurn: steeringIn(message.content) !== undefined });
    else if (isApiError(message.type, text)) emit(readStop(text, at));
    else if (text === CANCELLED) emit({ kind: 'interrupt' });
  }
}

export function cutsTurnShort({ type, content }: Fields): boolean {
  const text = spokenIn(content);
  return (
    isApiError(type, text) ||
    (type === 'info' && text === CANCELLED) ||
    (type === 'user' && text.startsWith(LOOP_NOTICE))
  );
}

/** A model's own reply names the model. */
function isCopy({ type, model }: Fields): boolean {
  return type === 'user' || (type === 'gemini' && model === undefined);
}

/** `displayContent` is what was typed, before files and commands were expanded into it. */
function typedIn({ content, displayContent }: Fields): string {
  const steering = steeringIn(content);
  const holds = (key: string): boolean => partsOf(content).some((part) => isFields(part) && key in part);
  if (steering !== undefined || holds('functionResponse')) return steering ?? '';
  const sent = textsIn(partsOf(content)).filter((text) => !INJECTED.test(text.trim()));
  const typed = sent.length > 0 && displayContent ? textsIn(partsOf(displayContent)) : sent;
  return typed.join('\n').replace(REFERENCED_FILES, '').trim() || (holds('inlineData') ? '[Image]' : '');
}

function steeringIn(content: unknown): string | undefined {
  return textsIn(partsOf(content)).flatMap((text) => STEERING.exec(text)?.[1] ?? [])[0];
}

function spokenIn(content: unknown): string {
  return textsIn(partsOf(content).filter((part) => !asFields(part).thought))
    .join('')
    .trim();
}

/** Content is a string, one part or a list of them. */
function partsOf(content: unknown): readonly unknown[] {
  return Array.isArray(content) ? content : [content];
}
