import type { Line } from '../../session/lines';
import { isClosed, PLAIN_FIELDS } from '../../session/skim';
import { asText, parseJson } from '../../system/json';
import { matchAt } from '../../system/patterns';

/** A real model's reply in the main conversation, without the usage figures and ids that are most of its record. */
export interface Reply {
  kind: 'reply';
  id?: string;
  at?: string;
  cwd?: string;
  content: unknown;
}

/** A record that holds one tool result, which did not fail. */
interface Success {
  kind: 'success';
  callId: string;
}

const HEAD_BYTES = 640;
/** Decoding this much costs less than a second call would. */
const SHORT_BYTES = 2048;
/** A longer reply is mostly content, and the values cut from it would keep all of it in memory. */
const MAX_REPLY_BYTES = 8192;

/** A record whose kind comes early, and is not one that is read. */
const UNREAD = new RegExp(
  String.raw`^\{${PLAIN_FIELDS}(?:"type":"(?!(?:user|assistant|system|attachment|queue-operation|custom-title|ai-title)")|"type":"system","subtype":"(?!api_error")|"attachment":\{"type":"(?!queued_command"))`,
);
/** Each is tried at a record's first inner brace. `<synthetic>` is no real model. */
const RESULT =
  /(?<="type":"user","message":)\{"role":"user","content":\[\{(?:"type":"tool_result",)?"tool_use_id":"([\w-]+)"/y;
const REPLY = /(?<=,"message":)\{(?:"\w+":"[^"<]+",)*?"role":"assistant",(?:"model":"[^"<]+",)?"content":(?=\[)/y;
/** A head may not be decoded, so its folder must be ASCII. */
const MAIN_LINE = /^\{"parentUuid":"[^"]+","isSidechain":false,(?:"userType":"\w+","cwd":"([ !#-~]*)",)?/;
const CONTENT_END = /\],"stop_reason":/g;
const REPLY_TAIL =
  /"uuid":"([\w-]+)","timestamp":"([\w:.-]+)"(?:,"\w+":"[\w.-]*")*?(?:,"cwd":"([^"]*)"(?:,"\w+":"[^"\\]*")*)?\}\r?$/g;
const ERROR_FLAG = Buffer.from('_error":true');
const RESULT_KEY = Buffer.from('_use_id":');
/** Of `toolUseResult`, which repeats the output. A search is quickest from a rare letter. */
const DETAILS_KEY = Buffer.from('UseResult":');
const THOUGHT = [{ type: 'thinking' }];

/** What can be told without parsing: one of the two commonest records, or one that does not matter. */
export function skimRecord(line: Line): Reply | Success | 'unread' | undefined {
  const head = line.length <= SHORT_BYTES ? line.text() : line.head(HEAD_BYTES);
  const brace = head.indexOf('{', 1);
  const callId = matchAt(RESULT, head, brace)?.[1];
  if (callId !== undefined) return isOneSuccess(line, RESULT.lastIndex) ? { kind: 'success', callId } : undefined;
  if (matchAt(REPLY, head, brace)) return skimReply(line, head, REPLY.lastIndex);
  return UNREAD.test(head) ? 'unread' : undefined;
}

function isOneSuccess(line: Line, from: number): boolean {
  const bytes = line.bytes();
  const end = bytes.length > SHORT_BYTES ? bytes.indexOf(DETAILS_KEY, from) : -1;
  const message = end < 0 ? bytes : bytes.subarray(0, end);
  return isClosed(bytes) && !message.includes(ERROR_FLAG, from) && !message.includes(RESULT_KEY, from);
}

function skimReply(line: Line, head: string, start: number): Reply | undefined {
  const opening = line.length <= MAX_REPLY_BYTES ? MAIN_LINE.exec(head) : null;
  if (!opening) return undefined;
  const json = line.length <= SHORT_BYTES ? head.slice(start) : line.text(start);
  const end = matchAt(CONTENT_END, json, 0)?.index;
  if (end === undefined || json.includes('ApiError', end)) return undefined;
  const tail = matchAt(REPLY_TAIL, json, end);
  const folder = opening[1] ?? tail?.[3];
  const cwd = folder?.includes('\\') ? asText(parseJson(`"${folder}"`)) : folder;
  if (!tail || !cwd) return undefined;
  const onlyThinks = json.startsWith('[{"type":"thinking",') && !json.includes('},{"');
  const content = onlyThinks ? THOUGHT : parseJson(json.slice(0, end + 1));
  return content ? { kind: 'reply', id: tail[1], at: tail[2], cwd, content } : undefined;
}
