import type { Action, CallEvent, Emit, Outcome } from '../../session/events';
import type { Line } from '../../session/lines';
import { inFull } from '../../session/skim';
import { asFields, asNumber, asText, parseFields, type Fields } from '../../system/json';
import { exitOutcome, otherAction, textsIn, todoList, withExitCode } from '../records';
import { actionOf, changesAction, commandAction, scriptCommands, scriptPlan } from './actions';

/** One call can be written as a request, an event and an output. The first record to tell each part counts. */
export interface Tools {
  calls: Call[];
  cwd?: string;
  /** Whether each command of a script gets an event of its own. */
  itemised?: boolean;
}

interface Call {
  id: string;
  done?: boolean;
  /** The process that it left running, or that it polls. */
  process?: number;
  polls?: boolean;
  asks?: boolean;
}

const MAX_CALLS = 50;

export function readCall(tools: Tools, item: Fields, emit: Emit): void {
  const id = asText(item.call_id ?? item.id) ?? '';
  const tool = asText(item.name) ?? 'local_shell';
  const input =
    typeof item.input === 'string'
      ? { input: item.input }
      : (parseFields(asText(item.arguments) ?? '') ?? asFields(item.action));
  if (tool === 'exec' && typeof item.input === 'string') {
    readScript(tools, id, item.input, emit);
    return;
  }
  const call = begin(tools, { id, tool, action: actionOf(tool, input, tools.cwd) }, emit);
  if (tool === 'write_stdin') Object.assign(call, { polls: true, process: asNumber(input.session_id) });
  if (tool === 'request_user_input') call.asks = true;
  if (tool === 'update_plan' && Array.isArray(input.plan)) emit(todoList(input.plan, 'step'));
}

/** Newer models call their tools from JavaScript. */
function readScript(tools: Tools, id: string, script: string, emit: Emit): void {
  const commands = tools.itemised ? [] : scriptCommands(script);
  const action: Action =
    commands.length > 0 ? { type: 'command', command: commands.join('\n'), cwd: tools.cwd } : { type: 'bookkeeping' };
  begin(tools, { id, tool: 'exec', action }, emit);
  const plan = scriptPlan(script);
  if (plan.length > 0) emit(todoList(plan, 'step'));
}

export function awaitedCall(tools: Tools, callId: unknown): Call | undefined {
  const call = tools.calls.findLast(({ id }) => id === callId);
  return call?.done ? undefined : call;
}

export function readOutput(tools: Tools, item: Fields, line: Line, emit: Emit): void {
  const call = awaitedCall(tools, item.call_id);
  if (!call) return;
  const { outcome, process } = parseOutput(item);
  if (process !== undefined && !call.polls) {
    call.process = process;
    return;
  }
  const output = (): string => parseOutput(asFields(line.parse()?.payload)).text;
  if (call.asks) readAnswers(item, emit);
  end(call, outcome, output, emit);
  if (!call.polls || call.process === undefined || process !== undefined) return;
  const polled = tools.calls.find((other) => other.process === call.process && !other.polls && !other.done);
  if (polled) end(polled, outcome, output, emit);
}

/** A finished command, patch or MCP call, in either style of event. */
export function readFinished(tools: Tools, item: Fields, emit: Emit): void {
  const id = asText(item.call_id ?? item.id) ?? '';
  const call =
    tools.calls.findLast((known) => known.id === id) ??
    begin(tools, { id, ...describe(tools, item), unattended: true }, emit);
  if (call.done) return;
  const failed = item.status === 'failed' || item.success === false || Boolean(item.exit_code);
  const outcome = item.status === 'declined' ? 'rejected' : failed ? 'failed' : 'ok';
  end(call, outcome, () => outputOf(inFull(item)), emit);
}

function outputOf({ aggregated_output, stdout, stderr, result, error, exit_code }: Fields): string {
  const parts = [stdout, stderr, asFields(result).content, asFields(error).message];
  return withExitCode(exit_code, asText(aggregated_output) ?? parts.flatMap(textsIn).join('\n'));
}

function describe(tools: Tools, item: Fields): Pick<CallEvent, 'tool' | 'action'> {
  if (item.changes) return { tool: 'apply_patch', action: changesAction(item.changes) };
  if (item.command) return { tool: 'exec_command', action: commandAction(item.command, asText(item.cwd), tools.cwd) };
  return { tool: textsIn([item.server, item.tool]).join('.'), action: otherAction(asFields(item.arguments)) };
}

function begin(tools: Tools, { id, tool, action, unattended }: Omit<CallEvent, 'kind'>, emit: Emit): Call {
  const call = { id, done: false };
  if (tools.calls.push(call) > MAX_CALLS) {
    const oldestDone = tools.calls.findIndex(({ done }) => done);
    tools.calls.splice(Math.max(0, oldestDone), 1);
  }
  emit({ kind: 'call', id, tool, action, unattended });
  return call;
}

function end(call: Call, outcome: Outcome, output: () => string, emit: Emit): void {
  call.done = true;
  emit({ kind: 'result', id: call.id, outcome, output });
}

/** An output is JSON, or a few header lines and then "Output:". Only the header is trusted for the exit code. */
function parseOutput(item: Fields): { outcome: Outcome; text: string; process?: number } {
  const whole = textsIn(asFields(item.output).content ?? item.output).join('');
  const [opening = '', header = ''] = /^((?:[A-Z].*\n){1,6}?)Output:\n?/.exec(whole) ?? [];
  const body = whole.slice(opening.length);
  const json = (!header || header.startsWith('Script')) && /^\s*\{/.test(body) ? parseFields(body) : undefined;
  const numberAfter = (label: RegExp): number | undefined => {
    const digits = label.exec(header)?.[1];
    return digits === undefined ? undefined : Number(digits);
  };
  const exitCode =
    numberAfter(/^(?:Exit code:|Process exited with code) (-?\d+)/m) ??
    asNumber(json?.exit_code ?? asFields(json?.metadata).exit_code);
  return {
    outcome: exitCode === undefined ? outcomeInWords(whole) : exitOutcome(exitCode),
    text: withExitCode(exitCode, asText(json?.output) ?? body),
    process: numberAfter(/^Process running with session ID (\d+)/m),
  };
}

function outcomeInWords(output: string): Outcome {
  const opening = output.slice(0, 2000);
  if (/^.*rejected by user/.test(opening)) return 'rejected';
  if (/^(?:Wall time.*\n)?aborted\b/.test(opening)) return 'stopped';
  if (opening.startsWith('Script ') && !opening.startsWith('Script failed')) return 'unknown';
  return /^(?:[\w ]{0,30}\bfailed\b|execution error|unsupported call|patch rejected)/.test(opening) ? 'failed' : 'ok';
}

/** The output of `request_user_input` holds each question's id and the user's answers. */
function readAnswers(item: Fields, emit: Emit): void {
  const answers = asFields(parseFields(asText(item.output) ?? '')?.answers);
  for (const [question, answer] of Object.entries(answers)) {
    const text = textsIn(asFields(answer).answers).join(', ');
    if (text) emit({ kind: 'answer', question: question.replaceAll('_', ' '), text });
  }
}
