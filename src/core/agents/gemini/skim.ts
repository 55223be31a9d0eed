import type { Line } from '../../session/lines';
import { isClosed, parseBefore, skimmed } from '../../session/skim';
import { asFields, asList, type Fields } from '../../system/json';

const HEAD_BYTES = 160;
const ONLY_A_TIME = /^\{"\$set":\{"lastUpdated":"[^"]*"\}\}/;
const MESSAGE =
  /^\{"id":"([\w-]+)","timestamp":"([\w:.+-]*)","type":"(?:gemini|(user)","content":\[\{"functionResponse)"/;
/** Tools whose success says only "done". */
const FILE_TOOL = /^(?:read_file|read_many_files|list_directory|glob|grep_search|replace|write_file)$/;
const KEYS = {
  text: Buffer.from('xt":'),
  result: Buffer.from(',"result":[{"functionResponse":'),
  call: Buffer.from('gs":'),
  success: Buffer.from('}}}],"status":"success"'),
};

/** The record without its tool output. Undefined where that takes parsing all of it. */
export function skimRecord(line: Line): Fields | undefined {
  const head = line.head(HEAD_BYTES);
  if (ONLY_A_TIME.test(head)) return {};
  const [opening, id, timestamp, user] = MESSAGE.exec(head) ?? [];
  if (!opening) return undefined;
  if (!user) return skimCall(line);
  // It repeats what the calls' own message holds, unless some text travels with it.
  const bytes = line.bytes();
  return isClosed(bytes) && !bytes.includes(KEYS.text) ? { id, timestamp, type: user, content: [] } : undefined;
}

/** A message whose only result is that of its last call. The call's status comes before or after that. */
function skimCall(line: Line): Fields | undefined {
  const bytes = line.bytes();
  const start = bytes.indexOf(KEYS.result);
  if (start < 0 || bytes.includes(KEYS.call, start)) return undefined;
  const message = parseBefore(bytes, KEYS.result, '}]}');
  const lastCall = (record: Fields | undefined): Fields => asFields(asList(record?.toolCalls).at(-1));
  const call = lastCall(message);
  if (!message?.model || message.content === undefined || !call.id || !FILE_TOOL.test(String(call.name)))
    return undefined;
  if (call.status === undefined ? !bytes.includes(KEYS.success, start) : call.status !== 'success') return undefined;
  skimmed(Object.assign(call, { status: 'success' }), () => lastCall(line.parse()));
  return message;
}
