import { basename } from 'node:path';
import type { Emit } from '../../session/events';
import type { Line } from '../../session/lines';
import type { LineReader } from '../../session/source';
import { fingerprint } from '../../system/ids';
import { asFields, asList, asText, type Fields } from '../../system/json';
import { startBranches, takePrompt, type Branches } from './branches';
import { readStop } from './limits';
import { readAttachment, readUserText, textOf } from './messages';
import { isNews, readQueueOperation, startQueue, type Queue } from './queue';
import { skimRecord, type Reply } from './skim';
import { readCall, readResult, successfulResult, type AwaitedCall, type Origin } from './tools';

interface State {
  branches: Branches;
  queue: Queue;
  /** Calls whose result says more than "done". */
  awaited: AwaitedCall[];
  /** A subagent's own file is read as a session. In a session's file, sidechain records are a subagent's. */
  isSubagent?: boolean;
  branchKey?: string;
  hasCustomTitle?: boolean;
}

export const claudeReader: LineReader<State> = {
  start: (path) => ({
    branches: startBranches(),
    queue: startQueue(),
    awaited: [],
    isSubagent: basename(path).startsWith('agent-') || undefined,
  }),
  read(state, line, emit): void {
    const skim = skimRecord(line);
    if (skim === 'unread') return;
    if (skim?.kind === 'reply') return readReply(state, skim, emit);
    // Tool results are most of a file. One that only says "done" is not parsed unless its output is asked for.
    if (skim && !state.awaited.some(({ id }) => id === skim.callId)) return emit(successfulResult(skim.callId, line));
    const record = line.parse();
    if (record) readRecord(state, record, line, emit);
  },
};

function readReply(state: State, { id, at, cwd, content }: Reply, emit: Emit): void {
  state.isSubagent ??= false;
  state.branches.linked = true;
  state.branches.lastReply = id;
  readBlocks(state, content, { at, cwd, bySubagent: false }, emit);
}

function readRecord(state: State, record: Fields, line: Line, emitAt: Emit): void {
  const at = asText(record.timestamp);
  const emit: Emit = (event) => (isNews(state.queue, event) ? emitAt(event, at) : undefined);
  if ('parentUuid' in record) state.isSubagent ??= record.isSidechain === true && record.agentId !== undefined;
  const bySubagent = record.isSidechain === true && !state.isSubagent;
  if (typeof record.parentUuid === 'string') state.branches.linked = true;
  switch (record.type) {
    case 'assistant':
      return readAssistant(state, record, bySubagent, emit);
    case 'user':
      return readUser(state, record, line, bySubagent, emit);
    case 'attachment':
      if (!bySubagent) readAttachment(asFields(record.attachment), emit);
      return;
    case 'queue-operation':
      return readQueueOperation(state.queue, record, line, (event) => emitAt(event, at));
    case 'system':
      if (record.subtype === 'api_error' && !bySubagent) emit({ kind: 'retry' });
      return;
    case 'custom-title':
      state.hasCustomTitle = true;
      return emit({ kind: 'context', title: asText(record.customTitle) });
    case 'ai-title':
      if (!state.hasCustomTitle) emit({ kind: 'context', title: asText(record.aiTitle) });
      return;
    default:
  }
}

function readAssistant(state: State, record: Fields, bySubagent: boolean, emit: Emit): void {
  const { model, content } = asFields(record.message);
  if (!bySubagent) {
    state.branches.lastReply = asText(record.uuid);
    if (record.isApiErrorMessage === true) return emit(readStop(record, textOf(content)));
    // Claude Code writes some replies itself, such as "No response requested."
    if (model === '<synthetic>') return;
    if (typeof content === 'string') return emit({ kind: 'reply', text: content });
  }
  readBlocks(state, content, { at: asText(record.timestamp), cwd: asText(record.cwd), bySubagent }, emit);
}

function readBlocks(state: State, content: unknown, origin: Origin, emit: Emit): void {
  for (const item of asList(content)) {
    const block = asFields(item);
    if (block.type === 'tool_use') readCall(state.awaited, block, origin, emit);
    else if (!origin.bySubagent) emit({ kind: 'reply', text: asText(block.text)?.trim() ?? '' }, origin.at);
  }
}

function readUser(state: State, record: Fields, line: Line, bySubagent: boolean, emit: Emit): void {
  const { content } = asFields(record.message);
  const results = asList(content).filter((block) => asFields(block).type === 'tool_result');
  for (const block of results) readResult(state.awaited, asFields(block), record, line, emit);
  if (results.length > 0 || bySubagent) return;

  const events = readUserText(record, textOf(content));
  if (record.isMeta !== true && record.isCompactSummary !== true) {
    const typed = events.some(({ kind }) => kind === 'prompt');
    const place = takePrompt(state.branches, record, line.turn, typed);
    if (place === 'repeat') return;
    if (place !== 'next') emit({ kind: 'rewind', to: place.replaces });
  }
  const branch = asText(record.gitBranch);
  if (branch && fingerprint(branch) !== state.branchKey) {
    state.branchKey = fingerprint(branch);
    emit({ kind: 'context', branch });
  }
  for (const event of events) emit(event);
}
