import type { Action, Emit, Outcome } from '../../session/events';
import { inFull } from '../../session/skim';
import { asFields, asList, asNumber, asText, type Fields } from '../../system/json';
import {
  askAction,
  editAction,
  emitAnswers,
  exitOutcome,
  otherAction,
  patchAction,
  resolveIn,
  todoList,
  withExitCode,
} from '../records';

const REJECTED = /^(?:Error: )?The user (?:rejected permission|dismissed this question)(?:.*? feedback: ([^]*))?/;

/** One part holds both a call and, once it has ended, its result. */
export function readTool(part: Fields, cwd: string | undefined, emit: Emit): void {
  const [id = '', tool = ''] = [asText(part.callID), asText(part.tool)];
  const state = asFields(part.state);
  const [input, metadata] = [asFields(state.input), asFields(state.metadata)];
  emit({ kind: 'call', id, tool, action: actionOf(tool, input, cwd) });
  if (state.status !== 'completed' && state.status !== 'error') return;

  const text = textOf(state);
  const outcome = state.status === 'completed' ? outcomeOfRun(metadata, text) : outcomeOfError(metadata, text);
  if (outcome === 'ok') readEffect(id, tool, state, emit);
  const output = (): string => withExitCode(metadata.exit, textOf(asFields(inFull(part).state)));
  const feedback = outcome === 'rejected' ? REJECTED.exec(text)?.[1]?.trim() : undefined;
  emit({ kind: 'result', id, outcome, output, feedback });
}

function textOf(state: Fields): string {
  return asText(state.output ?? state.error) ?? '';
}

function actionOf(tool: string, input: Fields, cwd: string | undefined): Action {
  switch (tool) {
    case 'bash':
    case 'shell':
      return {
        type: 'command',
        command: asText(input.command) ?? '',
        cwd: resolveIn(cwd, asText(input.workdir) ?? '.'),
      };
    case 'edit':
    case 'multiedit':
    case 'write':
      return editAction(cwd, input.filePath, input.oldString, input.newString ?? input.content);
    case 'patch':
    case 'apply_patch':
      return patchAction(asText(input.patchText) ?? '', cwd);
    case 'read':
    case 'list':
    case 'glob':
    case 'grep':
    case 'lsp':
    case 'skill':
    case 'webfetch':
    case 'websearch':
    case 'codesearch':
      return {
        type: 'look',
        subject: asText(input.filePath ?? input.pattern ?? input.path ?? input.url ?? input.query ?? input.name) ?? '',
      };
    case 'task':
      return { type: 'delegate', subject: asText(input.description ?? input.prompt) ?? '' };
    case 'question':
      return askAction(input.questions);
    case 'todowrite':
    case 'todoread':
      return { type: 'bookkeeping' };
    default:
      return otherAction(input);
  }
}

/** A command that was killed, by the user or by its timeout, has a null exit code. */
function outcomeOfRun({ exit, background }: Fields, output: string): Outcome {
  if (exit === null) return output.includes('User aborted the command') ? 'stopped' : 'failed';
  return background === true ? 'unknown' : exitOutcome(asNumber(exit) ?? 0);
}

function outcomeOfError({ interrupted }: Fields, error: string): Outcome {
  if (interrupted === true || error === 'Tool execution aborted') return 'stopped';
  return REJECTED.test(error) ? 'rejected' : 'failed';
}

function readEffect(id: string, tool: string, state: Fields, emit: Emit): void {
  const input = asFields(state.input);
  if (tool === 'todowrite') emit(todoList(input.todos, 'content'));
  if (tool === 'question') emitAnswers(input.questions, asList(asFields(state.metadata).answers), emit);
  if (tool === 'task') {
    const output = asText(state.output) ?? '';
    emit({ kind: 'report', call: id, text: /<task_result>([^]*)<\/task_result>/.exec(output)?.[1]?.trim() ?? output });
  }
}
