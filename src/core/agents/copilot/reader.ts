import type { Emit } from '../../session/events';
import type { Line } from '../../session/lines';
import type { LineReader } from '../../session/source';
import { asFields, asList, asText, type Fields } from '../../system/json';
import { readStop } from './limits';
import { skimRecord } from './skim';
import { readStoredTodos } from './todos';
import { readCall, readPermission, readResult, type Tools } from './tools';

/** The sources of messages that no person typed: skills, other agents and Copilot's own notices. */
const INJECTED = /^(?:skill|agent|system|schedule|hook|autopilot|instruction)/;

/** Copilot ships the schema of these records as schemas/session-events.schema.json. */
export const copilotReader: LineReader<Tools> = {
  start: () => ({ awaited: [] }),
  read(tools, line, emitAt) {
    const record = skimRecord(tools, line) ?? line.parse();
    if (!record) return;
    const at = asText(record.timestamp);
    const emit: Emit = (event) => emitAt(event, at);
    const data = asFields(record.data);
    const bySubagent = Boolean(record.agentId ?? data.parentToolCallId);
    readToolRecord(tools, record.type, data, { line, bySubagent }, emit);
    if (!bySubagent) readConversation(tools, record.type, data, at, emit);
  },
  finish(tools, path, emit) {
    if (!tools.usesTodoTable) return;
    const items = readStoredTodos(path);
    if (items) emit({ kind: 'todos', items });
  },
};

function readToolRecord(
  tools: Tools,
  type: unknown,
  data: Fields,
  { line, bySubagent }: { line: Line; bySubagent: boolean },
  emit: Emit,
): void {
  if (type === 'tool.execution_start') readCall(tools, data, line, { bySubagent }, emit);
  else if (type === 'tool.user_requested') readCall(tools, data, line, { unattended: true }, emit);
  else if (type === 'tool.execution_complete') readResult(tools, data, line, emit);
  else if (type === 'permission.completed') readPermission(data, emit);
}

function readConversation(tools: Tools, type: unknown, data: Fields, at: string | undefined, emit: Emit): void {
  switch (type) {
    case 'session.start':
    case 'session.resume':
    case 'session.context_changed': {
      const context = asFields(data.context ?? data);
      tools.cwd = asText(context.cwd) ?? tools.cwd;
      emit({ kind: 'context', branch: asText(context.branch) });
      return;
    }
    case 'session.title_changed':
      emit({ kind: 'context', title: asText(data.title) });
      return;
    case 'user.message':
      readUser(data, emit);
      return;
    case 'assistant.message':
      emit({ kind: 'reply', text: asText(data.content)?.trim() ?? '' });
      return;
    case 'session.task_complete':
      if (typeof data.summary === 'string') emit({ kind: 'reply', text: data.summary.trim() });
      return;
    case 'session.compaction_complete':
      if (data.success !== false && typeof data.summaryContent === 'string')
        emit({ kind: 'summary', text: data.summaryContent });
      return;
    case 'abort':
      emit({ kind: 'interrupt' });
      return;
    case 'session.error':
      emit(readStop(data, at));
      return;
    default:
  }
}

function readUser(data: Fields, emit: Emit): void {
  if (data.isAutopilotContinuation === true || INJECTED.test(asText(data.source) ?? '')) return;
  const text = asText(data.content)?.trim() || (asList(data.attachments).length > 0 ? '[Attachment]' : '');
  if (text) emit({ kind: 'prompt', text, midTurn: data.delivery === 'steering' });
}
