import { todoStatus, type Action, type Emit, type Outcome } from '../../session/events';
import { inFull } from '../../session/skim';
import { fingerprint } from '../../system/ids';
import { asFields, asList, asText, parseFields, type Fields } from '../../system/json';
import {
  askAction,
  editAction,
  emitAnswers,
  exitOutcome,
  otherAction,
  textsIn,
  todoList,
  withExitCode,
} from '../records';

/** By a fingerprint of the call's id. */
export type CallStates = Record<string, 'begun' | 'ended'>;

const SHELL = 'run_shell_command';
const ENDED: readonly unknown[] = ['success', 'error', 'cancelled'];
const UNTRUSTED_WRAPPER = /^<untrusted_context[^>]*>\n|\n<\/untrusted_context>\s*$/g;
/** The labelled lines after a command's output. Later versions leave out those that say nothing. */
const SHELL_TRAILER = /(?:\n(?:Error: \(none\)|(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*))+$/;
const SHELL_OPENING = /^(?:Command: [^]*?\nDirectory: .*\n)?Output: (?:\(empty\))?/;

export function readToolCall(states: CallStates, call: Fields, emit: Emit): void {
  const [id = '', tool = ''] = [asText(call.id), asText(call.name)];
  const key = fingerprint(id);
  const input = asFields(call.args);
  if (!states[key]) emit({ kind: 'call', id, tool, action: actionOf(tool, input) });
  if (states[key] === 'ended') return;
  states[key] = ENDED.includes(call.status) ? 'ended' : 'begun';
  if (states[key] === 'begun') return;

  const text = responseOf(call, id);
  const { outcome, output } =
    call.status === 'success' && tool === SHELL
      ? readShell(text)
      : { outcome: outcomeOf(call, text), output: undefined };
  if (outcome === 'ok') readEffect(id, tool, input, text, emit);
  const feedback = /^Plan rejected\. User feedback: ([^]*?)\n\nThe plan is stored/.exec(
    outcome === 'rejected' ? text : '',
  );
  emit({ kind: 'result', id, outcome, output: () => output ?? responseOf(inFull(call), id), feedback: feedback?.[1] });
}

function actionOf(tool: string, input: Fields): Action {
  switch (tool) {
    case SHELL:
      return {
        type: 'command',
        command: asText(input.command) ?? '',
        cwd: asText(input.dir_path ?? input.directory),
        background: input.is_background === true,
      };
    case 'replace':
    case 'write_file':
      return editAction(undefined, input.file_path, input.old_string, input.new_string ?? input.content);
    case 'read_file':
    case 'read_many_files':
    case 'list_directory':
    case 'glob':
    case 'grep_search':
    case 'search_file_content':
    case 'google_web_search':
    case 'web_fetch':
    case 'activate_skill': {
      const path =
        input.file_path ?? input.absolute_path ?? input.dir_path ?? input.path ?? input.include ?? input.paths;
      return {
        type: 'look',
        subject: textsIn(input.pattern ?? path ?? input.query ?? input.prompt ?? input.name).join(', '),
      };
    }
    case 'invoke_agent':
    case 'delegate_to_agent':
    case 'codebase_investigator':
    case 'generalist':
      return { type: 'delegate', subject: asText(input.prompt ?? input.objective ?? input.request) ?? '' };
    case 'ask_user':
      return askAction(input.questions);
    case 'exit_plan_mode':
      return {
        type: 'ask',
        subject: `Approve the plan in ${asText(input.plan_filename ?? input.plan_path) ?? 'its file'}?`,
      };
    default:
      return /^(?:write_todos|update_topic|enter_plan_mode|tracker_\w+)$/.test(tool)
        ? { type: 'bookkeeping' }
        : otherAction(input);
  }
}

/** After a sync of the history, a call's result holds the responses of the calls beside it too. */
function responseOf({ result, resultDisplay }: Fields, id: string): string {
  const responses = asList(result).map((part) => asFields(asFields(part).functionResponse));
  const response = asFields((responses.find((each) => each.id === id) ?? responses[0])?.response);
  return (asText(response.error ?? response.output) ?? asText(resultDisplay) ?? '').replace(UNTRUSTED_WRAPPER, '');
}

function outcomeOf({ name, status }: Fields, text: string): Outcome {
  if (status === 'cancelled') return /User (?:denied|did not allow)/.test(text) ? 'rejected' : 'stopped';
  if (name === 'exit_plan_mode' && text.startsWith('Plan rejected')) return 'rejected';
  return status === 'error' ? 'failed' : 'ok';
}

/** The tool succeeds whatever the command's exit code, which only its text tells. */
function readShell(text: string): { outcome: Outcome; output: string } {
  if (text.startsWith('Command was cancelled')) return { outcome: 'stopped', output: text };
  if (text.startsWith('Command was automatically cancelled')) return { outcome: 'failed', output: text };
  if (/^Command (?:is running in|moved to) background/.test(text)) return { outcome: 'unknown', output: text };
  const trailer = SHELL_TRAILER.exec(text.slice(-1000))?.[0] ?? '';
  const exitCode = Number(/^Exit Code: (-?\d+)/m.exec(trailer)?.[1] ?? 0);
  const killed = /^Signal: (?!0$|\(none\))/m.test(trailer);
  const output = text.slice(0, text.length - trailer.length).replace(SHELL_OPENING, '');
  return { outcome: killed ? 'failed' : exitOutcome(exitCode), output: withExitCode(exitCode, output) };
}

function readEffect(id: string, tool: string, input: Fields, text: string, emit: Emit): void {
  if (tool === 'write_todos') emit(todoList(input.todos, 'description'));
  if (tool === 'ask_user') {
    const answers = asFields(parseFields(text)?.answers);
    emitAnswers(
      input.questions,
      asList(input.questions).map((_, index) => answers[index]),
      emit,
    );
  }
  if (tool === 'tracker_create_task') {
    emit({ kind: 'todo', id: /^Created task (\w+)/.exec(text)?.[1] ?? id, text: asText(input.title) });
  }
  if (tool === 'tracker_update_task') {
    const status = input.status ? todoStatus(input.status === 'closed' ? 'completed' : input.status) : undefined;
    emit({ kind: 'todo', id: asText(input.id) ?? '', text: asText(input.title), status });
  }
  if (actionOf(tool, input).type === 'delegate') emit({ kind: 'report', call: id, text });
}
