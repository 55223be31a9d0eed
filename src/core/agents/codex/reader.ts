import type { Emit } from '../../session/events';
import { unreadable } from '../../session/fold';
import type { Line } from '../../session/lines';
import { mailEvents } from '../../session/prompts';
import type { LineReader, WholeReader } from '../../session/source';
import { fingerprint } from '../../system/ids';
import { asFields, asList, asNumber, asText, isFields, type Fields } from '../../system/json';
import { eventsAt, textsIn } from '../records';
import { compressedLines } from './compressed';
import { noteWindows, readStop, unstatedLimit, type Windows } from './limits';
import { promptIn, replyIn, reportIn, summaryIn, typedBlocks } from './messages';
import { skimRecord } from './skim';
import { readCall, readFinished, readOutput, type Tools } from './tools';

interface State {
  tools: Tools;
  windows: Windows;
  /** Messages are written twice. The events hold only what was typed, so they are used wherever a file has them. */
  hasEvents?: boolean;
  /** The prompt that was taken before the file showed that it has events. */
  earlyPrompt?: string;
  /** Where the last requests began, for a rollback. */
  requests: number[];
  /** A subagent's file opens with a copy of its parent's history, up to this ordinal. */
  ownFrom?: number;
  task?: { prompted?: boolean; explained?: boolean };
}

const MAX_REQUESTS = 100;

export const codexReader: LineReader<State> = {
  start: () => ({ tools: { calls: [] }, windows: {}, requests: [] }),
  read(state, line, emitAt) {
    const record = skimRecord(state, line) ?? line.parse();
    if (!record) return;
    const at = asText(record.timestamp);
    const emit: Emit = (event) => emitAt(event, at);
    const payload = asFields(record.payload);
    switch (record.type) {
      case 'session_meta':
        state.tools.cwd ??= asText(payload.cwd);
        state.tools.itemised ??= payload.history_mode === 'paginated';
        state.ownFrom ??= asNumber(payload.subagent_history_start_ordinal);
        emit({ kind: 'context', branch: asText(asFields(payload.git).branch) });
        return;
      case 'turn_context':
        state.tools.cwd = asText(payload.cwd) ?? state.tools.cwd;
        return;
      case 'compacted': {
        if (state.task) state.task.explained = true;
        const text = summaryIn(asText(payload.message) ?? '');
        if (text) emit({ kind: 'summary', text });
        return;
      }
      case 'response_item':
        if ((asNumber(record.ordinal) ?? Infinity) >= (state.ownFrom ?? 0)) readModelItem(state, payload, line, emit);
        return;
      case 'event_msg':
        readTaskEvent(state, payload, at, emit);
        readEvent(state, payload.type === 'item_completed' ? asFields(payload.item) : payload, line.turn, emit);
        return;
      default:
    }
  },
};

export const compressedReader: WholeReader = {
  *readWhole(path, skipped) {
    const state = codexReader.start(path);
    try {
      for (const line of compressedLines(path, skipped)) {
        yield* eventsAt(line.turn, (emit) => codexReader.read(state, line, emit));
      }
    } catch (cause) {
      throw unreadable(path, cause);
    }
  },
};

function readModelItem(state: State, item: Fields, line: Line, emit: Emit): void {
  switch (item.type) {
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call':
      readCall(state.tools, item, emit);
      return;
    case 'function_call_output':
    case 'custom_tool_call_output':
      readOutput(state.tools, item, line, emit);
      return;
    case 'reasoning':
    case 'web_search_call':
      emit({ kind: 'reply', text: '' });
      return;
    case 'agent_message': {
      const text = reportIn(item.content);
      if (text) emit({ kind: 'report', from: asText(item.author), text });
      return;
    }
    case 'message': {
      if (state.hasEvents) return;
      if (item.role === 'assistant') {
        answer(item.content, emit);
        return;
      }
      const text = item.role === 'user' ? promptIn(typedBlocks(item.content), item.content) : '';
      state.earlyPrompt = text ? fingerprint(text) : state.earlyPrompt;
      hear(state, text, line.turn, emit);
      return;
    }
    default:
  }
}

/** The older events and the newer items differ mostly in name. */
function readEvent(state: State, event: Fields, turn: number, emit: Emit): void {
  switch (event.type) {
    case 'user_message':
    case 'UserMessage': {
      const attachments = event.content ?? [...asList(event.images), ...asList(event.local_images)];
      const text = promptIn(textsIn(event.message ?? event.content), attachments);
      if (state.hasEvents || state.earlyPrompt !== fingerprint(text)) hear(state, text, turn, emit);
      state.hasEvents = true;
      return;
    }
    case 'agent_message':
    case 'AgentMessage':
      state.hasEvents = true;
      answer(event.message ?? event.content, emit);
      return;
    case 'CommandExecution':
    case 'FileChange':
    case 'McpToolCall':
    case 'exec_command_end':
    case 'patch_apply_end':
      readFinished(state.tools, event, emit);
      return;
    case 'Plan':
      emit({ kind: 'plan', text: asText(event.text) ?? '' });
      return;
    case 'thread_name_updated':
      emit({ kind: 'context', title: asText(event.thread_name) });
      return;
    case 'thread_rolled_back': {
      const [to] = state.requests.splice(Math.max(0, state.requests.length - (asNumber(event.num_turns) ?? 0)));
      if (to !== undefined) emit({ kind: 'rewind', to });
      return;
    }
    default:
  }
}

/** A task is what the user sees as one turn. */
function readTaskEvent(state: State, event: Fields, at: string | undefined, emit: Emit): void {
  switch (event.type) {
    case 'task_started':
    case 'turn_started':
      state.hasEvents = true;
      state.task = {};
      emit({ kind: 'turn', open: true });
      return;
    case 'token_count':
      noteWindows(state.windows, asFields(event.rate_limits), at);
      return;
    case 'stream_error':
      emit({ kind: 'retry' });
      return;
    case 'error':
      if (state.task) state.task.explained = true;
      emit(readStop(event, state.windows, at));
      return;
    case 'turn_aborted':
      state.task = undefined;
      emit({ kind: 'interrupt' });
      return;
    case 'task_complete':
    case 'turn_complete': {
      const silent = !event.last_agent_message && !state.task?.explained;
      state.task = undefined;
      emit({ kind: 'turn', open: false });
      if (isFields(event.error)) {
        emit(readStop(event.error, state.windows, at));
        return;
      }
      const limit = silent ? unstatedLimit(state.windows, at) : undefined;
      if (limit) emit(limit);
      return;
    }
    default:
  }
}

function hear(state: State, text: string, turn: number, emit: Emit): void {
  if (!text) return;
  const midTurn = state.task?.prompted;
  for (const event of mailEvents(text, midTurn) ?? [{ kind: 'prompt', text, midTurn }]) emit(event);
  if (state.task) state.task.prompted = true;
  if (state.requests.push(turn) > MAX_REQUESTS) state.requests.shift();
}

function answer(content: unknown, emit: Emit): void {
  const text = replyIn(content);
  if (text) emit({ kind: 'reply', text });
}
