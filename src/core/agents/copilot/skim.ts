import type { Line } from '../../session/lines';
import { isClosed, parseBefore, parseFrom, skimmed } from '../../session/skim';
import { asFields, type Fields } from '../../system/json';
import type { Tools } from './tools';

const HEAD_BYTES = 160;
const UNREAD =
  /^\{"type":"(?:system\.message|session\.(?:usage_\w+|binary_asset|model_change)|assistant\.turn_\w+|hook\.\w+|permission\.requested|skill\.invoked)"/;
const RESULT = /^\{"type":"tool\.execution_complete","data":\{"toolCallId":"([\w-]+)"/;
const KEYS = {
  result: Buffer.from(',"result":{'),
  shell: Buffer.from('xecution":{'),
  envelope: Buffer.from('"timestamp":'),
};

/** The record, with as little of its data as tells the same. Undefined where that takes parsing all of it. */
export function skimRecord({ awaited }: Tools, line: Line): Fields | undefined {
  const head = line.head(HEAD_BYTES);
  if (UNREAD.test(head)) return isClosed(line.bytes()) ? {} : undefined;
  const callId = RESULT.exec(head)?.[1];
  if (callId === undefined || awaited.some(({ id }) => id === callId)) return undefined;
  // Results are most of a file, and one of a file tool only says "done".
  const bytes = line.bytes();
  const start = parseBefore(bytes, KEYS.result, '}}');
  const data = asFields(start?.data);
  const end = data.success === true && !bytes.includes(KEYS.shell) && parseFrom(bytes, KEYS.envelope, '{');
  if (!end) return undefined;
  return { type: start?.type, timestamp: end.timestamp, data: skimmed(data, () => asFields(line.parse()?.data)) };
}
