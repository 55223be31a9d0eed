import type { Line } from '../../session/lines';
import { isClosed, PLAIN_FIELDS } from '../../session/skim';
import { parseJson, type Fields } from '../../system/json';

export interface Head {
  length: number;
  /** Absent unless only plain values come before it. */
  type?: string;
  /** The call that it answers, if it is a tool result. */
  callId?: string;
  /** All of a short line, and the first bytes of a longer one. */
  text: string;
}

const HEAD_BYTES = 640;
/** Decoding this much costs less than a second call would. */
const SHORT_BYTES = 2048;
const HEAD = new RegExp(
  String.raw`^\{${PLAIN_FIELDS}"type":"([\w-]+)"(?:,"message":\{"role":"user","content":\[\{(?:"type":"tool_result",)?"tool_use_id":"([\w-]+)")?`,
);
/** A head is not decoded, so its folder must be ASCII. `<synthetic>` is no real model. */
const REPLY_HEAD =
  /^\{"parentUuid":"[^"]+","isSidechain":false,(?:"userType":"\w+","cwd":"([ !#-[\]-~]*)",(?:"\w+":"[^"]*",)*?)?"message":\{(?:"\w+":"[^"<]+",)*?"role":"assistant",(?:"model":"[^"<]+",)?"content":(?=\[)/;
const CONTENT_END = /\],"stop_reason":/;
const REPLY_TAIL =
  /"uuid":"([\w-]+)","timestamp":"([\w:.-]+)"(?:,"\w+":"[\w.-]*")*?(?:,"cwd":"([^"\\]*)"(?:,"\w+":"[^"\\]*")*)?\}\r?$/;
/** A longer reply is mostly content, and the values cut from it would keep all of it in memory. */
const MAX_REPLY_BYTES = 8192;
const ERROR_FLAG = Buffer.from('_error":true');
const RESULT_KEY = Buffer.from('_use_id":');

export function headOf(line: Line): Head {
  const text = line.length <= SHORT_BYTES ? line.text() : line.head(HEAD_BYTES);
  const match = HEAD.exec(text);
  return { length: match?.[0].length ?? 0, type: match?.[1], callId: match?.[2], text };
}

/** Whether a whole line holds one result, which did not fail. */
export function isOneSuccess(line: Line, head: Head): boolean {
  const bytes = line.bytes();
  return isClosed(bytes) && !bytes.includes(ERROR_FLAG, head.length) && !bytes.includes(RESULT_KEY, head.length);
}

/** A real model's reply in the main conversation, without the usage figures and ids that are most of its record. */
export function skimReply(line: Line, { type = 'assistant', text }: Head): Fields | undefined {
  const head = type === 'assistant' && line.length <= MAX_REPLY_BYTES ? REPLY_HEAD.exec(text) : null;
  if (!head) return undefined;
  const json = line.length <= SHORT_BYTES ? text.slice(head[0].length) : line.text(head[0].length);
  const end = json.search(CONTENT_END);
  const tail = end < 0 || json.includes('ApiError', end) ? null : REPLY_TAIL.exec(json.slice(end));
  const cwd = head[1] ?? tail?.[3];
  const content = tail && cwd && parseJson(json.slice(0, end + 1));
  return content ? { type, parentUuid: '', message: { content }, uuid: tail[1], timestamp: tail[2], cwd } : undefined;
}
