import { parseBefore, PLAIN_FIELDS, skimmed } from '../../session/skim';
import { asFields, parseFields, type Fields } from '../../system/json';

const HEAD_BYTES = 200;
/** A skimmed part stays in memory with its whole page of messages. A longer one holds an image or a huge diff. */
const MAX_HELD_BYTES = 2 ** 17;
const UNREAD = new RegExp(String.raw`^\{${PLAIN_FIELDS}"type":"(?:step-start|step-finish|patch|snapshot)"`);
/** Tools that say nothing after their output that is read. */
const FILE_TOOL = /^\{"type":"tool",(?:"callID":"[^"]*",)?"tool":"(?:read|grep|glob|list|edit|write|apply_patch)",/;
const OUTPUT = Buffer.from(',"output":"');
const DIFFS = Buffer.from(',"summary":{"');

const parse = (bytes: Buffer): Fields => asFields(parseFields(bytes.toString()));

/** A user's message carries the diffs of the whole turn. */
export function infoIn(bytes: Buffer): Fields {
  const info = parseBefore(bytes, DIFFS, '}');
  return info?.role === 'user' && info.time ? info : parse(bytes);
}

/** Nothing for a part that is never read. */
export function partIn(bytes: Buffer): Fields | undefined {
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  if (UNREAD.test(head)) return undefined;
  const part = bytes.length < MAX_HELD_BYTES && FILE_TOOL.test(head) ? parseBefore(bytes, OUTPUT, '}}') : undefined;
  const { status, input } = asFields(part?.state);
  return part?.callID && input && status === 'completed' ? skimmed(part, () => parse(bytes)) : parse(bytes);
}
