import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { mcpTablePart } from '../../../../src/core/agents/codex/mcp-table-part';
import { hooksPart } from '../../../../src/core/agents/set-up/hooks-part';
import { mcpPart } from '../../../../src/core/agents/set-up/mcp-part';
import { ownFilePart } from '../../../../src/core/agents/set-up/text-block';

const SHIM = '/home/ann/.relay/bin/relay';
const HOOK = `${SHIM} hook --managed`;
const SERVER = { command: SHIM, args: ['mcp', '--agent', 'x'] };
const RUNS = { seed: 5, numRuns: 500 };

const gap = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' /* a, b */ ', ' // c, }\n', '\n\n', ' // d\r\n  ');
const container = (open, close, members, trailingCommas) =>
  fc.tuple(members, fc.iterator(gap, { minLength: Infinity }), fc.boolean()).map(([list, gaps, trails]) => {
    const space = () => gaps.next().value;
    const comma = trailingCommas && trails && list.length > 0 ? `,${space()}` : '';
    return `${open}${list.map((member) => space() + member + space()).join(',')}${comma}${space()}${close}`;
  });
const object = (members, trailingCommas = false) =>
  container(
    '{',
    '}',
    fc
      .record(members, { requiredKeys: [] })
      .map((record) => Object.entries(record).map(([key, value]) => `"${key}":${value}`)),
    trailingCommas,
  );
const groups = container(
  '[',
  ']',
  fc.array(fc.constant('{"hooks":[{"type":"command","command":"mine"}]}'), { maxLength: 2 }),
  false,
);
const document = (root) =>
  fc.tuple(gap, fc.oneof({ arbitrary: root, weight: 9 }, fc.constant('')), gap).map((parts) => parts.join(''));

test('hooks go into any layout of settings, once, and come out leaving every byte', async () => {
  const part = hooksPart('settings.json', ['A', 'B'], HOOK);
  const settings = object({ hooks: object({ A: groups, B: groups, C: groups }), model: fc.constant('"\\u006fpus"') });
  await fc.assert(
    fc.property(document(settings), (text) => {
      const memo = {};
      const added = part.add(text, memo);
      const before = parse(text) ?? {};
      const withOurs = (event) => [...(before.hooks?.[event] ?? []), { hooks: [{ type: 'command', command: HOOK }] }];
      expect(parse(added)).toEqual({ ...before, hooks: { ...before.hooks, A: withOurs('A'), B: withOurs('B') } });
      expect(part.add(added, memo)).toBe(added);
      expect(part.remove(added, memo)).toBe(text);
    }),
    RUNS,
  );
});

test('so does a server, among trailing commas', async () => {
  const part = mcpPart({ file: 'opencode.jsonc', trailingCommas: true }, ['mcp'], SERVER);
  const settings = object({ mcp: object({ other: fc.constant('{}') }, true), theme: fc.constant('1') }, true);
  await fc.assert(
    fc.property(document(settings), (text) => {
      const memo = {};
      const added = part.add(text, memo);
      expect(parse(added).mcp).toEqual({ ...parse(text)?.mcp, relay: SERVER });
      expect(part.remove(added, memo)).toBe(text);
    }),
    RUNS,
  );
});

test('so does a TOML table', async () => {
  const part = mcpTablePart('config.toml', SERVER, {});
  const lines = fc.subarray(['# note', 'model = "x"', '', '[mcp_servers.relayed]', 'args = [', '[t]', '', '# end']);
  await fc.assert(
    fc.property(lines, fc.constantFrom('\n', '\r\n'), fc.boolean(), (chosen, eol, ended) => {
      const text = chosen.join(eol).replace('args = [', `args = [${eol}  "a",${eol}]`) + (ended ? eol : '');
      const memo = {};
      const added = part.add(text, memo);
      expect(added).toContain('[mcp_servers.relay]');
      expect(part.add(added, memo)).toBe(added);
      expect(part.remove(added, memo)).toBe(text);
    }),
    RUNS,
  );
});

test("a TOML refresh keeps the user's keys, and a removal keeps the tables and comments after ours", () => {
  const old = mcpTablePart('config.toml', { ...SERVER, command: '/old/bin/relay' }, {}).add('a = 1\n', {});
  const tail = '\n# Mine.\n[tui]\nx = 1\n';
  const edited = `${old}tool_timeout_sec = 9\n\n[mcp_servers.relay.tools.recall]\napproval_mode = "approve"\n${tail}`;
  const part = mcpTablePart('config.toml', SERVER, {});
  expect(part.add(edited, {})).toBe(edited.replace('/old/bin/relay', SHIM));
  expect(part.remove(edited, {})).toBe(`a = 1\n${tail}`);
});

test("another program's server of the same name, or an inline table, is refused", () => {
  const toml = mcpTablePart('config.toml', SERVER, {});
  const json = mcpPart({ file: 'mcp.json' }, ['mcp'], SERVER);
  const theirs = '{\n"mcp": {"relay": {"command": "npx", "args": ["relay"]}}}';
  expect(() => json.add(theirs, {})).toThrow('mcp.json, line 2: another MCP server');
  expect(json.remove(theirs, {})).toBe(theirs);
  expect(() => toml.add('[mcp_servers.relay]\ncommand = "npx"\n', {})).toThrow('another MCP server');
  expect(() => toml.add('mcp_servers = { a = { command = "b" } }\n', {})).toThrow('each server is a table');
});

test('a hook that the user put beside ours, or wrote for Relay by hand, stays', () => {
  const part = hooksPart('settings.json', ['A'], HOOK);
  const settings = (...commands) =>
    JSON.stringify({ hooks: { A: [{ hooks: commands.map((command) => ({ command })) }] } });
  expect(part.remove(settings(HOOK, 'mine'), {})).toBe(settings('mine'));
  expect(part.add(settings('relay hook'), {})).toBe(settings('relay hook'));
  expect(part.remove(settings('relay hook'), {})).toBe(settings('relay hook'));
});

test("a whole file of ours is refreshed and removed, and another's is not replaced", () => {
  const part = ownFilePart('plugin', 'relay.js', '// by Relay\nnew', 'by Relay');
  expect(part.add('// by Relay\nold', {})).toBe('// by Relay\nnew');
  expect([part.remove('// by Relay\nold', {}), part.remove('mine', {})]).toEqual(['', 'mine']);
  expect(() => part.add('mine', {})).toThrow('Relay did not write it');
});
