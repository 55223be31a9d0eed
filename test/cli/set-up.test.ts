import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/core/system/config';
import { cli, scene } from '../rig/scene.mjs';

test('init writes a file that changes nothing, even with its settings switched on, and never overwrites', async () => {
  const { json, host, read, config } = scene();
  const defaults = await loadConfig(host);
  const { path } = await json('init');
  expect(await loadConfig(host)).toEqual(defaults);
  config(read(path).replace(/^# (?=\w+ = |\[)/gm, ''));
  expect(await loadConfig(host)).toMatchObject({
    ...defaults,
    priority: expect.any(Array),
    agents: { codex: { model: undefined } },
  });
  config('# mine\n');
  expect((await json('init')).created).toBe(false);
  expect(read(path)).toBe('# mine\n');
});

test('a config reads the same with a BOM, CRLF and other letter case', async () => {
  const { host, config } = scene();
  config('\uFEFF[General]\r\nPriority = [" Codex "]\r\n[agents.CODEX]\r\nmodel = " o5 "\r\n');
  expect(await loadConfig(host)).toMatchObject({ priority: ['codex'], agents: { codex: { model: 'o5' } } });
});

test.each([
  ['[general]\n\npriority = [oops\n', /config\.toml, line 3/],
  ['[general]\nauto_handof = false\n', /line 2: general.auto_handof is not a setting/],
  ['[general]\nmax_context_tokens = "many"\n', /line 2: .* must be a whole number/],
  ['[agents.openai]\napi_key = "hunter2-hunter2\n', /line 2/],
])('a broken config is named with its line: %j', async (text, message) => {
  const { config, relay } = scene();
  config(text);
  const { exitCode, stderr } = await relay(['handoff', '--dry-run']);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('hunter2');
});

test('agents and validate say what is ready, and what is wrong', async () => {
  const { json, relay, standInCodex, config, write, state } = scene();
  const offline = '[agents.ollama]\nurl = "not a url"\n';
  config(offline);
  expect(await relay(['validate'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('nowhere to go') });
  standInCodex();
  expect((await json('validate')).valid).toBe(true);
  expect((await json('agents')).slice(0, 2)).toMatchObject([
    { name: 'codex', available: true, version: '1.2.3' },
    { name: 'claude', available: false, version: null, reason: expect.stringContaining('npm install') },
  ]);
  config(`[general]\npriority = ["codex", "kodex"]\n${offline}`);
  write(state('plugins/torn/plugin.toml'), '[plugin\n');
  expect(await relay(['validate'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/Problem:.*"kodex"[^]*Problem:.*"torn" is broken/),
  });
});

test('a new plugin takes a handoff, and is never overwritten', async () => {
  const { json, relay, story } = scene();
  story().user('Work.').limit();
  await json('plugin-new', 'mine');
  expect(await relay(['handoff', '--to', 'mine'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Work.'),
  });
  expect((await relay(['plugin-new', 'mine'])).exitCode).not.toBe(0);
});

test('completions come from the command table', async () => {
  const { relay, run } = scene();
  for (const shell of ['bash', 'zsh', 'fish'])
    expect((await relay(['completions', shell])).stdout).toContain('relay complete --');
  expect((await run('bash', ['-n'], { input: (await relay(['completions', 'bash'])).stdout })).exitCode).toBe(0);
  expect((await relay(['complete', '--', 'h'])).stdout).toMatch(/^handoff[^]*^history/m);
  expect((await relay(['complete', '--', 'handoff', '--template', ''])).stdout).toMatch(/full[^]*minimal[^]*raw/);
  expect((await relay(['completions', 'csh'])).exitCode).toBe(2);
});

test('the CLI starts as a program, leaves nothing behind for --help, and survives a corrupt code cache', async () => {
  const { run, story, brief, state, write } = scene();
  chmodSync(cli, 0o755);
  expect((await run(cli, ['--help'])).stdout).toContain('handoff');
  expect(existsSync(state())).toBe(false);
  write(state('config.toml'), '');
  await run(cli, ['hook'], { input: '{}' });
  expect(existsSync(state('cache/code'))).toBe(true);
  story().user('Work.');
  const first = await brief();
  const compiled = readdirSync(state('cache/code'), { recursive: true }).filter((name) => name.endsWith('.bin'));
  expect(compiled).not.toEqual([]);
  expect(await brief()).toBe(first);
  const damages = [
    (bytes) => bytes.fill(0, Math.floor(bytes.length * 0.4), Math.floor(bytes.length * 0.45)),
    (bytes) => bytes.fill(0),
    (bytes) => bytes.subarray(0, bytes.length / 2),
    () => 'corrupt',
  ];
  for (const damage of damages) {
    for (const file of compiled.map((name) => state('cache/code', name))) write(file, damage(readFileSync(file)));
    // The second run compiles what the first saved again.
    expect([await brief(), await brief()]).toEqual([first, first]);
  }
});
