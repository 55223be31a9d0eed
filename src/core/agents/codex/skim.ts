import type { Line } from '../../session/lines';
import { isClosed, parseBefore, parseFrom, PLAIN_FIELDS, skimmed } from '../../session/skim';
import { asFields, type Fields } from '../../system/json';
import { awaitedCall, type Tools } from './tools';

interface Needs {
  tools: Tools;
  hasEvents?: boolean;
}

const HEAD_BYTES = 400;
const HEAD = /^\{"timestamp":"([\w:.+-]*)",(?:"ordinal":(\d+),)?"type":"(\w+)","payload":\{(?:"type":"(\w+)",)?/;
const ITEM = new RegExp(String.raw`^${PLAIN_FIELDS}"item":\{"type":"(\w+)","id":"([\w-]+)"`);
/** With the header of the output, if that is in plain ASCII. */
const OUTPUT = /^(?:"id":"[\w-]+",)?"call_id":"([\w-]+)"(?:,"output":"((?:[A-Z][\w :.-]*\\n){1,6}?Output:))?/;
const STATES_EXIT_CODE = /^(?:Exit code:|Process exited with code) -?\d/m;
const KEYS = {
  limits: Buffer.from('"rate_limits":'),
  policy: Buffer.from(',"approval_policy":'),
  history: Buffer.from(',"replacement_history":'),
  output: Buffer.from(',"aggregated_output":'),
  exitedWell: Buffer.from('","exit_code":0,'),
  changedWell: Buffer.from('}},"status":"completed",'),
};
const NOTHING: Fields = {};

/** The record, with as little of its payload as tells the same. Undefined where that takes parsing all of it. */
export function skimRecord(needs: Needs, line: Line): Fields | undefined {
  const head = line.head(HEAD_BYTES);
  const match = HEAD.exec(head);
  if (!match || !isClosed(line.bytes())) return undefined;
  const [opening, timestamp, ordinal, type, payloadType] = match;
  const rest = head.slice(opening.length);
  const payload =
    type === 'response_item'
      ? skimModelItem(needs, payloadType, rest)
      : type === 'event_msg'
        ? skimEvent(needs.tools, payloadType, rest, line)
        : skimContext(type, line);
  if (payload === NOTHING) return NOTHING;
  return payload && { timestamp, ordinal: ordinal === undefined ? undefined : Number(ordinal), type, payload };
}

function skimContext(type: string | undefined, line: Line): Fields | undefined {
  const upTo = (key: Buffer, needed: string): Fields | undefined => {
    const payload = asFields(parseBefore(line.bytes(), key, '}}')?.payload);
    return needed in payload ? payload : undefined;
  };
  if (type === 'turn_context') return upTo(KEYS.policy, 'cwd');
  if (type === 'compacted') return upTo(KEYS.history, 'message');
  return type === 'token_usage_record' || type === 'world_state' ? NOTHING : undefined;
}

function skimModelItem(needs: Needs, type: string | undefined, rest: string): Fields | undefined {
  switch (type) {
    case 'additional_tools':
    case 'ghost_snapshot':
      return NOTHING;
    case 'message':
      return needs.hasEvents ? NOTHING : undefined;
    case 'reasoning':
      return { type };
    case 'function_call_output':
    case 'custom_tool_call_output': {
      // Outputs are most of a file. An event has told the same already, or else their header tells how they ended.
      const [, id, header = ''] = OUTPUT.exec(rest) ?? [];
      if (id !== undefined && !awaitedCall(needs.tools, id)) return NOTHING;
      const output = header.replaceAll('\\n', '\n');
      return STATES_EXIT_CODE.test(output) ? { type, call_id: id, output } : undefined;
    }
    default:
      return undefined;
  }
}

function skimEvent(tools: Tools, type: string | undefined, rest: string, line: Line): Fields | undefined {
  switch (type) {
    case 'thread_settings_applied':
    case 'agent_reasoning':
    case 'mcp_tool_call_end':
      return NOTHING;
    case 'token_count': {
      const limits = asFields(parseFrom(line.bytes(), KEYS.limits, '{"payload":{')?.payload).rate_limits;
      return limits === undefined ? undefined : { type, rate_limits: limits };
    }
    case 'item_completed': {
      const item = skimSuccess(tools, rest, line);
      return item && { type, item: skimmed(item, () => asFields(asFields(line.parse()?.payload).item)) };
    }
    default:
      return undefined;
  }
}

/** A command or a patch that went well, without its output or its diffs. */
function skimSuccess(tools: Tools, rest: string, line: Line): Fields | undefined {
  const [, type, id] = ITEM.exec(rest) ?? [];
  const bytes = line.bytes();
  if (type === 'FileChange')
    return awaitedCall(tools, id) && bytes.lastIndexOf(KEYS.changedWell) > 0 ? { type, id } : undefined;
  if (type !== 'CommandExecution' || bytes.lastIndexOf(KEYS.exitedWell) < 0) return undefined;
  const item = asFields(asFields(parseBefore(bytes, KEYS.output, '}}}')?.payload).item);
  return item.status === 'completed' && item.command && item.cwd ? item : undefined;
}
