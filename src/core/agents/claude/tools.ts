import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, win32 } from 'node:path';
import { todoStatus, type Action, type Emit, type Outcome, type ResultEvent } from '../../session/events';
import { MAX_LINE_BYTES, type Line } from '../../session/lines';
import { asFields, asList, asText, type Fields } from '../../system/json';
import { textOf } from './messages';

export interface AwaitedCall {
  id: string;
  tool: string;
}

/** Of the record that holds a call. */
export interface Origin {
  at?: string;
  cwd?: string;
  bySubagent: boolean;
}

const AWAITED_TOOLS = new Set(['TaskCreate', 'AskUserQuestion', 'ExitPlanMode', 'Agent', 'Task']);
const MAX_AWAITED = 50;
const PLAN_FILE = /[/\\]\.claude[/\\]plans[/\\]/;

export function readCall(awaited: AwaitedCall[], block: Fields, { at, cwd, bySubagent }: Origin, emit: Emit): void {
  const id = asText(block.id) ?? '';
  const tool = asText(block.name) ?? 'tool';
  const input = asFields(block.input);
  emit({ kind: 'call', id, tool, action: actionOf(tool, input, cwd), bySubagent: bySubagent || undefined }, at);
  if (bySubagent) return;
  if (AWAITED_TOOLS.has(tool) && awaited.push({ id, tool }) > MAX_AWAITED) awaited.shift();
  if (tool === 'ExitPlanMode' && typeof input.plan === 'string') emit({ kind: 'plan', text: input.plan }, at);
  if (tool === 'TodoWrite' && Array.isArray(input.todos)) {
    const items = input.todos
      .map(asFields)
      .map((todo) => ({ text: asText(todo.content) ?? '', status: todoStatus(todo.status) }));
    emit({ kind: 'todos', items }, at);
  }
  if (tool === 'TaskUpdate') {
    const status = input.status === undefined || input.status === 'deleted' ? input.status : todoStatus(input.status);
    emit({ kind: 'todo', id: String(input.taskId), text: asText(input.subject), status }, at);
  }
}

function actionOf(tool: string, input: Fields, cwd: string | undefined): Action {
  switch (tool) {
    case 'Bash':
    case 'PowerShell':
      return {
        type: 'command',
        command: asText(input.command) ?? '',
        cwd,
        background: input.run_in_background === true || undefined,
      };
    case 'Edit':
    case 'MultiEdit':
    case 'Write':
    case 'NotebookEdit': {
      const path = asText(input.file_path ?? input.notebook_path);
      if (!path || PLAN_FILE.test(path)) return { type: 'bookkeeping' };
      return { type: 'edit', paths: [path], before: asText(input.old_string), after: asText(input.new_string) };
    }
    case 'Read':
    case 'Grep':
    case 'Glob':
    case 'LS':
    case 'WebFetch':
    case 'WebSearch':
      return {
        type: 'look',
        subject: asText(input.file_path ?? input.pattern ?? input.path ?? input.url ?? input.query) ?? '',
      };
    case 'Agent':
    case 'Task':
      return { type: 'delegate', subject: asText(input.description) ?? '' };
    case 'AskUserQuestion':
      return {
        type: 'ask',
        subject: asList(input.questions)
          .map((question) => asText(asFields(question).question))
          .join(' '),
      };
    case 'ExitPlanMode':
      return { type: 'ask', subject: 'approval of its plan' };
    case 'TodoWrite':
    case 'TodoRead':
    case 'TaskCreate':
    case 'TaskUpdate':
    case 'TaskList':
    case 'TaskGet':
    case 'ToolSearch':
    case 'EnterPlanMode':
      return { type: 'bookkeeping' };
    default:
      // As decoded `key: value` lines, since JSON escapes can hide a secret from the scanner.
      return {
        type: 'other',
        subject: Object.entries(input)
          .flatMap(([key, value]) => (typeof value === 'string' ? `${key}: ${value}` : []))
          .join('\n'),
      };
  }
}

export function successfulResult(id: string, line: Line): ResultEvent {
  return { kind: 'result', id, outcome: 'ok', output: () => outputIn(line, id) };
}

export function readResult(awaited: AwaitedCall[], block: Fields, record: Fields, line: Line, emit: Emit): void {
  const id = asText(block.tool_use_id) ?? '';
  const text = textOf(block.content);
  const details = asFields(record.toolUseResult);
  const outcome = outcomeOf(block, record, text);
  const index = awaited.findIndex((call) => call.id === id);
  const tool = index < 0 ? undefined : awaited.splice(index, 1)[0]?.tool;
  const inBackground =
    details.isAsync === true || details.status === 'teammate_spawned' || text.startsWith('Async agent launched');
  if (outcome === 'ok' && !inBackground) readEffect(tool, id, details, text, emit);
  const feedback =
    outcome === 'rejected' ? /the user said:\s([^]*?)(?:\n\nNote: [^]*)?$/.exec(text)?.[1]?.trim() : undefined;
  emit({ ...successfulResult(id, line), outcome: inBackground ? 'unknown' : outcome, feedback });
}

function readEffect(tool: string | undefined, id: string, details: Fields, text: string, emit: Emit): void {
  if (tool === 'TaskCreate') {
    const task = asFields(details.task);
    const [, number, subject] = /^Task #(\S+) created successfully: (.*)/.exec(text) ?? [];
    emit({
      kind: 'todo',
      id: asText(task.id) ?? number ?? '',
      text: asText(task.subject) ?? subject,
      status: 'pending',
    });
  } else if (tool === 'AskUserQuestion') {
    const quoted = [...text.matchAll(/"([^"]+)"="([^"]*)"/g)].map(
      ([, question = '', answer]) => [question, answer] as const,
    );
    for (const [question, answer] of details.answers ? Object.entries(asFields(details.answers)) : quoted) {
      emit({ kind: 'answer', question, text: asText(answer) ?? asList(answer).join(', ') });
    }
  } else if (tool === 'ExitPlanMode') {
    // The user can edit the plan before approving it.
    if (typeof details.plan === 'string') emit({ kind: 'plan', text: details.plan });
    emit({ kind: 'plan-approved' });
  } else if (tool) {
    emit({ kind: 'report', call: id, text: text.replace(/\n?agentId: \w+ \([^]*$/, '') });
  }
}

function outcomeOf(block: Fields, record: Fields, text: string): Outcome {
  if (record.toolCallEnded === 'stopped_during_run') return 'stopped';
  if (block.is_error !== true) return asFields(record.toolUseResult).interrupted === true ? 'stopped' : 'ok';
  if (record.toolDenialKind === 'user-rejected' || text.startsWith("The user doesn't want to")) return 'rejected';
  const neverFinished =
    /^(?:<tool_use_error>)?(?:Cancelled|Sibling tool call errored|Hook \S+ denied|PreToolUse:|Permission (?:to|for) |Claude requested permissions|(?:Exit code \d+\n)?\[Request interrupted)/;
  return record.toolDenialKind !== undefined || neverFinished.test(text) ? 'stopped' : 'failed';
}

function outputIn(line: Line, id: string): string {
  const blocks = asList(asFields(line.parse()?.message).content).map(asFields);
  const text = textOf(blocks.find((block) => block.tool_use_id === id)?.content);
  return sideFileText(line.file.path, text) ?? text.replace(/^<tool_use_error>|<\/tool_use_error>$/g, '');
}

/** A large output is only a preview and a path. It is looked for beside the transcript, never where the text says. */
function sideFileText(transcript: string, text: string): string | undefined {
  const [, exit = '', named] = /^(Exit code \d+\s+)?<persisted-output>\n.*saved to: (.+)/.exec(text) ?? [];
  if (!named) return undefined;
  const folder = dirname(transcript);
  const sessionFolder =
    basename(folder) === 'subagents' ? dirname(folder) : join(folder, basename(transcript, '.jsonl'));
  const file = join(sessionFolder, 'tool-results', win32.basename(named));
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= MAX_LINE_BYTES ? exit + readFileSync(file, 'utf8') : undefined;
}
