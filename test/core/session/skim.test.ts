import { readdirSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { codexSource } from '../../../src/core/agents/codex/source';
import { copilotSource } from '../../../src/core/agents/copilot/source';
import { geminiSource } from '../../../src/core/agents/gemini/source';
import { readMessages } from '../../../src/core/agents/opencode/reader';
import { infoIn, partIn } from '../../../src/core/agents/opencode/skim';
import { foldSession } from '../../../src/core/session/fold';
import { Line } from '../../../src/core/session/lines';
import * as codex from '../agents/codex/records';
import * as copilot from '../agents/copilot/records';
import * as gemini from '../agents/gemini/records';
import { createDesk, eventsFold, fixture, jsonl } from './reading';

const recorded = (agent: string, extension: string) =>
  readdirSync(fixture(agent))
    .filter((name) => name.endsWith(extension))
    .map((name) => readFileSync(fixture(`${agent}/${name}`), 'utf8').trim());
const logsOf = (agent: string) =>
  recorded(agent, '.jsonl').map((text) => text.split('\n').map((line) => JSON.parse(line)));

const DECOYS = [
  'é 店 \\',
  '","exit_code":0,"status":"completed",',
  '}}}],"status":"success"',
  ',"output":","result":{"rate_limits":{}}}',
  'Exit code: 0\nOutput:\n',
];
const OTHER_VALUES = {
  status: ['failed', 'declined', 'error', 'cancelled', 'running', 'success', 'completed'],
  exit_code: [0, 1, null],
  success: [true, false],
};
const TEXT_KEY = /^(?:(?:aggregated_)?output|content|text|message|unified_diff)$/;

/** The same records with some keys moved, some outcomes changed, and text that looks like what a skim looks for. */
function varied(value: unknown, roll: (sides: number) => number, key = '') {
  const oneOf = (values: unknown[]) => values[roll(values.length)];
  if (key in OTHER_VALUES && roll(5) === 0) return oneOf(OTHER_VALUES[key]);
  if (typeof value === 'string') return TEXT_KEY.test(key) && roll(4) === 0 ? value + oneOf(DECOYS) : value;
  if (Array.isArray(value)) return value.map((each) => varied(each, roll));
  if (typeof value !== 'object' || value === null) return value;
  const members = Object.entries(value).map(([name, each]) => [name, varied(each, roll, name)]);
  if (roll(4) === 0) members.splice(roll(members.length + 1), 0, ...members.splice(roll(members.length + 1), 1));
  return Object.fromEntries(members);
}

/** Checks each session as it is, and then varied. */
async function forVariants<Session>(sessions: Session[], numRuns: number, check: (session: Session) => unknown) {
  for (const session of sessions) await check(session);
  const rolls = fc.iterator(fc.noBias(fc.nat(2 ** 20)), { minLength: Infinity });
  await fc.assert(
    fc.property(fc.constantFrom(...sessions), rolls, async (session, stream) => {
      await check(varied(session, (sides) => stream.next().value % sides));
    }),
    { seed: 1, numRuns, endOnFailure: true },
  );
}

const ran = (id: string, header: string) => [
  codex.call(id, 'exec_command', { cmd: `run ${id}` }),
  codex.output(id, `${header}\nOutput:\nExit code: 7\nsaid ${id}`),
];
const command = (id: string, exit_code: number, status = 'completed') =>
  codex.item('CommandExecution', {
    id,
    command: ['ls'],
    cwd: '/p/in',
    status,
    aggregated_output: id,
    exit_code,
    duration: {},
  });
const CODEX = [
  codex.meta(),
  codex.record('turn_context', { cwd: '/p/é', approval_policy: 'never' }),
  codex.record('response_item', { type: 'message', role: 'user', content: [{ text: 'Go' }] }),
  codex.record('response_item', { type: 'reasoning', summary: [], encrypted_content: 'abc' }),
  ...ran('a', 'Exit code: 0\nWall time: 1 seconds'),
  ...ran('b', 'Chunk ID: 1f\nWall time: 0.5 seconds\nProcess exited with code 2\nOriginal token count: 9'),
  ...ran('c', 'Wall time: 9 seconds\nProcess running with session ID 4'),
  codex.call('d', 'write_stdin', { session_id: 4 }),
  codex.output('d', 'Wall time: 1 seconds\nProcess exited with code 1\nOutput:\nlate'),
  command('e', 0),
  command('f', 1),
  command('g', 0, 'declined'),
  codex.call('h', 'apply_patch', { input: '*** Add File: a' }),
  codex.item('FileChange', { id: 'h', changes: { a: { type: 'add' } }, status: 'failed', stdout: '' }),
  codex.record('compacted', { message: 'So far.', replacement_history: [{ message: 'Not this.' }] }),
  codex.event('token_count', { info: null, rate_limits: { primary: { used_percent: 100, resets_at: codex.NOW + 9 } } }),
  codex.event('task_complete', { turn_id: 't' }),
];

const read = (id: string, status = 'success') => {
  const result = [{ functionResponse: { id, name: 'read_file', response: { output: `In ${id}.` } } }];
  return { id, name: 'read_file', args: { file_path: id }, result, status, resultDisplay: '' };
};
const calling = (id: string, ...toolCalls: object[]) => ({ ...gemini.reply(id, 'Looking.'), toolCalls });
const steering = { text: 'User steering update:\n<user_input>\nStop\n</user_input>' };
const GEMINI = [
  gemini.header(),
  gemini.user('1', 'Go'),
  calling('2', read('a')),
  calling('3', read('b', 'error')),
  calling('4', read('c', 'error'), read('d')),
  gemini.message('5', 'user', [...read('d').result, steering]),
  gemini.tool('6', 'run_shell_command', { command: 'false' }, 'Output: no\nExit Code: 1'),
];

const COPILOT = [
  copilot.start('/p'),
  copilot.event('tool.user_requested', { toolCallId: 'a', toolName: 'local_shell', arguments: { command: 'false' } }),
  copilot.event('tool.execution_complete', { ...copilot.result('a', 'no').data, shellExecution: { exitCode: 1 } }),
  copilot.call('b', 'bash', { command: 'false' }),
  copilot.result('b', 'no\n<exited with exit code 1>'),
  copilot.call('c', 'view', { path: 'a' }),
  copilot.result('c', 'In a.'),
  copilot.event('tool.execution_complete', {
    toolCallId: 'd',
    success: false,
    result: {},
    error: { code: 'rejected' },
  }),
];

test.each([
  ['codex', codexSource, CODEX],
  ['gemini', geminiSource, GEMINI],
  ['copilot', copilotSource, COPILOT],
])('a skimmed %s session reads like one that is parsed whole', async (agent, source, madeUp) => {
  const { sandbox, reading } = createDesk();
  const fold = (text: string, using = eventsFold) =>
    foldSession({ path: sandbox.write('s.jsonl', text), source }, using, { ...reading, uncached: true });
  // A space after the opening brace defeats every short cut.
  const spaced = (text: string) => text.replace(/^\{/gm, '{ ');
  const check = async (records: object[]) => {
    const whole = await fold(spaced(jsonl(records)));
    expect(await fold(jsonl(records))).toEqual(whole);
  };
  await forVariants(logsOf(agent), 30, check);
  await forVariants([madeUp], 150, check);

  const parse = vi.spyOn(Line.prototype, 'parse');
  onTestFinished(() => parse.mockRestore());
  const linesParsed = async (text: string) => {
    parse.mockClear();
    await fold(text, { start: () => ({ events: [] }), step() {} });
    return parse.mock.calls.length;
  };
  expect(await linesParsed(jsonl(madeUp))).toBeLessThan(await linesParsed(spaced(jsonl(madeUp))));
});

test("OpenCode's skimmed rows read like ones that are parsed whole", async () => {
  const bytesOf = (value: object) => Buffer.from(JSON.stringify(value));
  const eventsOf = (messages) =>
    readMessages(messages, 0).map(([event, place]) => [{ ...event, output: event.output?.() }, place]);
  const sessions = recorded('opencode', '.json').map((text) => JSON.parse(text).messages);
  let skimmedBytes = 0;
  await forVariants(sessions, 150, (messages) => {
    const skimmed = messages.map(({ info, parts }) => ({
      info: infoIn(bytesOf(info)),
      parts: parts.flatMap((part) => partIn(bytesOf(part)) ?? []),
    }));
    skimmedBytes += bytesOf(messages).length - bytesOf(skimmed).length;
    expect(eventsOf(skimmed)).toEqual(eventsOf(messages));
  });
  expect(skimmedBytes).toBeGreaterThan(0);
});
