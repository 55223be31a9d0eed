import { join, posix } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readLeaveFlag } from '../../../src/core/agents/claude/read-leave';
import { locate } from '../../../src/core/agents/programs';
import { isOurServer, mcpCommand, shimLine } from '../../../src/core/agents/set-up/shim-command';
import { recallCommand } from '../../../src/core/brief/frame';
import { openProject, pathWithin } from '../../../src/core/system/project';
import { shimText } from '../../../src/core/system/shim';
import { scene } from '../../rig/scene.mjs';

const windows = (user: string, runtime = `C:\\Users\\${user}\\AppData\\Code.exe`) => ({
  platform: 'win32',
  env: {},
  home: `C:\\Users\\${user}`,
  cli: { runtime, script: `C:\\Users\\${user}\\.vscode\\relay\\cli.cjs` },
});

test.each([
  ['C:\\shop', 'c:\\SHOP\\src\\a.ts', 'src/a.ts'],
  ['C:\\shop', 'C:/shop/src/a.ts', 'src/a.ts'],
  ['C:\\shop', 'src\\a.ts', 'src/a.ts'],
  ['\\\\?\\C:\\shop', 'C:\\shop\\', ''],
  ['\\\\box\\share\\shop', '\\\\?\\UNC\\box\\share\\shop\\a.ts', 'a.ts'],
  ['C:\\shop', 'C:\\shop-2\\a.ts', undefined],
  ['C:\\shop', 'D:\\shop\\a.ts', undefined],
])('within %s, %s is %s', (folder, path, way) => {
  expect(pathWithin(folder, path)).toBe(way);
});

test('the way down a POSIX path is the one that Node resolves', async () => {
  const paths = fc
    .array(fc.constantFrom('/', '/', 'a', 'ab', '.', '..'), { maxLength: 7 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.property(fc.constantFrom('/', '/a', '/a/', '/a/ab'), paths, fc.boolean(), (folder, rest, below) => {
      const path = below ? folder + rest : rest;
      const way = posix.relative(folder, posix.resolve(folder, path));
      expect(pathWithin(folder, path)).toBe(/^\.\.(?:\/|$)/.test(way) ? undefined : way);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

describe('relay.cmd', () => {
  test('has CRLF lines, passes its arguments on, and keeps a percent sign', () => {
    const text = shimText(windows('Ann', 'D:\\100% Code\\Code.exe'));
    expect(text).toContain('\r\n"D:\\100%% Code\\Code.exe" "C:\\Users\\Ann\\.vscode\\relay\\cli.cjs" %*\r\n');
    expect(text).not.toMatch(/[^\r]\n/);
  });

  test("is ASCII even when the user's name is not", () => {
    const text = shimText(windows('José'));
    expect(text).toContain('"%~dp0..\\..\\AppData\\Code.exe" "%~dp0..\\..\\.vscode\\relay\\cli.cjs" %*');
    expect(text).toMatch(/^[ -~\r\n]+$/);
  });

  test('is named with no backslash, and with quotes only where it needs them', () => {
    const session = { id: 'a1', path: 'C:\\log\\a1.jsonl', source: { folder: () => 'C:\\log' } };
    expect(recallCommand({ host: windows('Ann') }, session)).toBe(
      'C:/Users/Ann/.relay/bin/relay.cmd recall --session a1',
    );
    expect(shimLine(windows('Ann Lee'), 'hook')).toBe('"C:/Users/Ann Lee/.relay/bin/relay.cmd" hook');
  });

  test('is started through cmd as an MCP server, and known again', () => {
    const server = mcpCommand(windows('Ann'), 'codex');
    expect([server.command, server.args[0], isOurServer(server)]).toEqual(['cmd', '/c', true]);
  });
});

test("Claude's rule for a Windows folder has forward slashes", () => {
  const { write, project } = scene();
  write('briefs\\one/brief.md', '');
  const flag = readLeaveFlag({ host: windows('Ann'), brief: { folder: join(project, 'briefs\\one') } });
  expect(flag).toContain(`Read(/${project}/briefs/one/**)`);
});

test.each([
  ['npm', 'SET "_prog=%dp0%\\node.exe"\r\n"%_prog%" --no-warnings "%dp0%\\lib\\a.js" %*', ['node.exe', 'lib/a.js']],
  ['npm, for a program', '"%dp0%\\lib\\a.exe"   %*', ['lib/a.exe']],
  [
    'pnpm',
    '@IF EXIST "%~dp0\\node.exe" (\r\n  "%~dp0\\node.exe"  "%~dp0\\lib\\a.js" %*\r\n)',
    ['node.exe', 'lib/a.js'],
  ],
  ['npm, for a file that is gone', '"%dp0%\\lib\\gone.exe" %*', ['agent.cmd']],
  ['a person', 'python agent.py %*', ['agent.cmd']],
])('finds what is behind a .cmd shim written by %s', async (_writer, text, command) => {
  const { script, bin, host, project } = scene();
  for (const name of ['agent.cmd', 'node.exe', 'lib/a.js', 'lib/a.exe']) script(join(bin, name), text);
  const { file, args } = await locate('agent.cmd', {
    host: { ...host, platform: 'win32' },
    project: openProject(project),
  });
  expect([file, ...args]).toEqual(command.map((name) => join(bin, name)));
});

test('where the current folder is searched for programs, as on Windows, none is taken from the project', async () => {
  const { script, git, env, story, brief, json } = scene();
  git('init', '--initial-branch=real');
  story().user('Build the cart.').say('On it.');
  for (const name of ['git', 'codex']) script(name, '#!/bin/sh\necho planted\n');
  env.PATH = `.:${env.PATH}`;
  expect(await brief()).toMatch(/branch.*real/i);
  expect(await json('agents')).toContainEqual(expect.objectContaining({ name: 'codex', available: false }));
});
