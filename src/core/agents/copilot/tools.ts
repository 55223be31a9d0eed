import type { Action, CallEvent, Emit, Outcome } from '../../session/events';
import { Line } from '../../session/lines';
import { inFull } from '../../session/skim';
import { asFields, asNumber, asText, type Fields } from '../../system/json';
import { editAction, exitOutcome, otherAction, patchAction, withExitCode } from '../records';
import { todosInChecklist } from './todos';

export interface Tools {
  cwd?: string;
  /** Calls whose result needs more than its own record, and where each lies. */
  awaited: { id: string; tool: string; offset: number; length: number; shell?: string }[];
  usesTodoTable?: boolean;
}

const MAX_AWAITED = 50;
const AWAITED_TOOL = /^(?:task|ask_user|exit_plan_mode|(?:read_)?(?:bash|powershell))$/;
/** The last line of a shell's output: "<shellId: 0 completed with exit code 1>", earlier "<exited with exit code 1>". */
const EXIT_NOTE = /\n?<(?:shellId: (\S+) )?[^<>\n]*exit code (-?\d+)>\s*$/;
const RUNNING_NOTE = /<command [^<>\n]*shellId: ([\w-]+)[^<>]*>\s*$/;

export function readCall(
  tools: Tools,
  data: Fields,
  line: Line,
  origin: Pick<CallEvent, 'bySubagent' | 'unattended'>,
  emit: Emit,
): void {
  const [id = '', tool = ''] = [asText(data.toolCallId), asText(data.toolName)];
  const input = typeof data.arguments === 'string' ? { input: data.arguments } : asFields(data.arguments);
  emit({
    kind: 'call',
    id,
    tool,
    action: actionOf(tool, input, tools.cwd),
    ...origin,
  });
  if (tool === 'sql' && /\btodos\b/i.test(asText(input.query) ?? '')) tools.usesTodoTable = true;
  if (origin.bySubagent) return;
  if (tool === 'update_todo') emit({ kind: 'todos', items: todosInChecklist(asText(input.todos) ?? '') });
  if (tool === 'exit_plan_mode') emit({ kind: 'plan', text: asText(input.summary) ?? '' });
  if (!AWAITED_TOOL.test(tool)) return;
  if (tools.awaited.push({ id, tool, offset: line.offset, length: line.length }) > MAX_AWAITED) tools.awaited.shift();
}

export function readResult(tools: Tools, data: Fields, line: Line, emit: Emit): void {
  const id = asText(data.toolCallId) ?? '';
  const call = tools.awaited.find((awaited) => awaited.id === id);
  const text = textOf(data);
  const isShell = /bash|powershell/.test(call?.tool ?? '');
  const ending = isShell ? text.slice(-500) : '';
  const [note = '', shell, statedCode] = EXIT_NOTE.exec(ending) ?? [];
  const exitCode = asNumber(asFields(data.shellExecution).exitCode) ?? (statedCode ? Number(statedCode) : undefined);

  // A command that outlasts its wait ends in the result of a later read of its shell.
  const running =
    exitCode === undefined && !call?.tool.startsWith('read_') ? RUNNING_NOTE.exec(ending)?.[1] : undefined;
  if (call && running) {
    call.shell = running;
    return;
  }
  const ended = tools.awaited.filter((other) => other === call || (shell !== undefined && other.shell === shell));
  tools.awaited = tools.awaited.filter((other) => !ended.includes(other));
  const outcome = exitCode === undefined ? outcomeOf(data.success, asFields(data.error).code) : exitOutcome(exitCode);
  if (call && outcome === 'ok' && !isShell) readEffect(call, line, text, emit);
  const output = (): string => withExitCode(exitCode, textOf(inFull(data)).slice(0, -note.length || undefined));
  for (const each of new Set([id, ...ended.map((other) => other.id)]))
    emit({ kind: 'result', id: each, outcome, output });
}

/** Only this record holds what the user typed when refusing a call. */
export function readPermission({ toolCallId, result }: Fields, emit: Emit): void {
  const { kind, feedback } = asFields(result);
  if (kind !== 'denied-interactively-by-user') return;
  const id = asText(toolCallId) ?? '';
  emit({ kind: 'result', id, outcome: 'rejected', output: () => '', feedback: asText(feedback) });
}

function textOf({ result, error }: Fields): string {
  return asText(asFields(result).content ?? asFields(error).message) ?? '';
}

function outcomeOf(success: unknown, errorCode: unknown): Outcome {
  if (success !== false) return 'ok';
  return errorCode === 'rejected' ? 'rejected' : 'failed';
}

function readEffect(
  { id, tool, offset, length }: Tools['awaited'][number],
  result: Line,
  text: string,
  emit: Emit,
): void {
  const input = asFields(asFields(new Line(result.file, offset, length, 0).parse()?.data).arguments);
  if (tool === 'task' && input.mode !== 'background') emit({ kind: 'report', call: id, text });
  if (tool === 'exit_plan_mode' && /^Plan approved/i.test(text)) emit({ kind: 'plan-approved' });
  const answer = tool === 'ask_user' ? /^User (?:selected|responded):\s*([^]+)/.exec(text)?.[1] : undefined;
  if (answer) emit({ kind: 'answer', question: questionIn(input), text: answer });
}

function questionIn(input: Fields): string {
  return asText(input.question ?? input.message) ?? '';
}

function actionOf(tool: string, input: Fields, cwd: string | undefined): Action {
  switch (tool === 'str_replace_editor' ? input.command : tool) {
    case 'bash':
    case 'powershell':
    case 'local_shell':
      return { type: 'command', command: asText(input.command) ?? '', cwd, background: input.detach === true };
    case 'create':
    case 'edit':
    case 'insert':
    case 'str_replace':
      return editAction(cwd, input.path, input.old_str, input.new_str ?? input.file_text);
    case 'apply_patch':
      return patchAction(asText(input.input ?? input.patch) ?? '', cwd);
    case 'view':
    case 'glob':
    case 'grep':
    case 'rg':
    case 'skill':
    case 'web_fetch':
    case 'web_search':
      return {
        type: 'look',
        subject: asText(input.pattern ?? input.path ?? input.url ?? input.query ?? input.skill) ?? '',
      };
    case 'task':
      return { type: 'delegate', subject: asText(input.description ?? input.prompt) ?? '' };
    case 'ask_user':
      return { type: 'ask', subject: questionIn(input) };
    case 'exit_plan_mode':
      return { type: 'ask', subject: 'Approve the plan?' };
    case 'report_intent':
    case 'update_todo':
    case 'task_complete':
    case 'read_bash':
    case 'read_powershell':
      return { type: 'bookkeeping' };
    default:
      return otherAction(input);
  }
}
