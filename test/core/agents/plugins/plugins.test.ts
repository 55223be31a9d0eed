import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import toml from '@iarna/toml';
import { describe, expect, test } from 'vitest';
import { isRunning } from '../../../../src/core/system/processes';
import { addLongSession } from '../../../rig/agents/long-session.mjs';
import { cliUnderTest } from '../../../rig/paths.mjs';
import { poll } from '../../../rig/poll.mjs';
import { scene } from '../../../rig/scene.mjs';
import { openTerminal } from '../../../rig/terminal.mjs';
import { missing } from '../../../rig/tools.mjs';

const statesOf = ({ steps }) => steps.map(({ agent, state }) => `${agent} ${state}`);

function limited() {
  const stage = scene();
  stage.story().user('Fix the cart: größe 箱.').say('On it.').limit();
  // Keeps the default chain away from an Ollama on the machine.
  stage.config('[agents.ollama]\nurl = "not a url"\n');
  return {
    ...stage,
    /** Writes a plugin and its shell scripts, and returns its folder. */
    addPlugin(name: string, scripts: Record<string, string>, manifest: object = {}): string {
      const plugin = { name, command: './run.sh', ...manifest };
      const folder = dirname(stage.write(stage.state('plugins', name, 'plugin.toml'), toml.stringify({ plugin })));
      for (const [file, text] of Object.entries(scripts)) stage.script(join(folder, file), `#!/bin/sh\n${text}\n`);
      return folder;
    },
    kept: (name: string): string => stage.read(join(stage.home, name)),
    listing: async (name: string) => (await stage.json('agents')).find((agent) => agent.name === name),
  };
}

describe('plugin-new', () => {
  test.each([[['mine']], [['Mine']], [['mine', '--interactive']]])('%j leaves a plugin as it is', async (args) => {
    const { json, relay, write, read } = limited();
    const { path } = await json('plugin-new', 'mine');
    const files = readdirSync(path).map((name) => write(join(path, name), `# My own ${name}`));
    expect(await relay(['plugin-new', ...args])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('exists'),
    });
    expect(files.map(read)).toEqual(['# My own handoff.sh', '# My own plugin.toml']);
  });

  test.each(['../out', 'two words', 'Codex', ''])('refuses the name %j, and writes nothing', async (name) => {
    const { relay, state } = limited();
    expect((await relay(['plugin-new', name])).exitCode).toBe(2);
    expect(readdirSync(state()).filter((entry) => entry !== 'cache')).toEqual(['config.toml']);
  });

  test('--interactive writes a plugin that works once its program is on the PATH', async () => {
    const { json, listing, script, bin, kept } = limited();
    await json('plugin-new', 'goose', '--interactive');
    expect(await listing('goose')).toMatchObject({ available: false, reason: '"goose" was not found.' });
    script(join(bin, 'goose'), '#!/bin/sh\nprintf %s "$1" > "$HOME/prompt"\n');
    const { handoff_file: file } = await json('handoff', '--to', 'goose');
    expect(kept('prompt')).toContain(`"${file}"`);
  });
});

describe('a script', () => {
  test('runs in the project, with a large brief whole on stdin, and its output is shown', async () => {
    const stage = limited();
    stage.addPlugin('mine', { 'run.sh': 'cat > "$HOME/brief"; echo "In $PWD with $# arguments"; echo Warned >&2' });
    const flags = ['--transcript', addLongSession(stage), '--max-tokens', '60000'];
    const { exitCode, stdout } = await stage.relay(['handoff', '--to', 'mine', ...flags]);
    expect(exitCode).toBe(0);
    expect(stdout).toContain(`In ${stage.project} with 0 arguments`);
    expect(stdout).toContain('Warned');
    expect(stage.kept('brief').length).toBeGreaterThan(131_072);
    expect(stage.kept('brief')).toBe(stage.read((await stage.json('history'))[0].filename));
  });

  test('may leave the brief unread, and a child in the background', async () => {
    const stage = limited();
    stage.addPlugin('mine', { 'run.sh': 'sleep 100 &\necho $! > "$HOME/pid"' });
    stage.onDispose(() => process.kill(Number(stage.kept('pid'))));
    const result = await stage.json(
      'handoff',
      '--to',
      'mine',
      '--transcript',
      addLongSession(stage),
      '--max-tokens',
      '60000',
    );
    expect(statesOf(result)).toEqual(['mine picked-up']);
    expect(isRunning(Number(stage.kept('pid')))).toBe(true);
  });

  test('is ended with its children when the handoff is cancelled, even if they ignore the signal', async () => {
    const { addPlugin, background, home, kept } = limited();
    addPlugin('mine', {
      'run.sh': `trap '' TERM\nsleep 100 &\necho $$ $! > "$HOME/new"; mv "$HOME/new" "$HOME/pids"; wait`,
    });
    const { child } = background(['handoff', '--to', 'mine']);
    await poll(
      () => existsSync(join(home, 'pids')),
      () => 'the script to start',
    );
    child.kill('SIGTERM');
    await child;
    // An orphan keeps its id until the system has reaped it.
    const pids = kept('pids').split(' ').map(Number);
    await expect.poll(() => pids.map(isRunning), { timeout: 10_000 }).toEqual([false, false]);
  });

  test('whose interpreter is missing fails, and the chain goes on', async () => {
    const { addPlugin, script, plugin, json } = limited();
    script(join(addPlugin('mine', {}), 'run.sh'), '#!/no/such/shell\n');
    plugin('spare');
    const { steps, target_agent: taker } = await json('handoff', '--to', 'mine');
    expect(steps[0]).toMatchObject({ state: 'failed', reason: expect.stringContaining('could not be started') });
    expect(taker).toBe('spare');
  });
});

test("a check runs in the plugin's folder, and its last line is the reason for a skip", async () => {
  const { addPlugin, listing, write, relay, home } = limited();
  const scripts = {
    'run.sh': 'touch "$HOME/ran"',
    'check.sh': 'echo Looking; test -f token || { echo Sign in first; exit 1; }',
  };
  const folder = addPlugin('mine', scripts, { check: 'check.sh', version: '2.0.1' });
  expect((await relay(['handoff', '--to', 'mine'])).stderr).toMatch(/mine: skipped.*failed: Sign in first\n/);
  expect(existsSync(join(home, 'ran'))).toBe(false);
  write(join(folder, 'token'), '');
  expect(await listing('mine')).toMatchObject({ available: true, version: '2.0.1' });
});

describe('the order', () => {
  test('is the built-in agents and then the plugins by name, with no config', async () => {
    const { plugin, json, write, state } = limited();
    plugin('beta');
    plugin('alpha', 7);
    write(state('plugins/README.md'), 'No plugin.');
    write(state('plugins/.git/HEAD'), 'No plugin.');
    const result = await json('handoff');
    expect(statesOf(result).slice(-3)).toEqual(['openai skipped', 'alpha failed', 'beta picked-up']);
    expect(result.steps.at(-2).reason).toContain('code 7');
  });

  test('follows priority, where a plugin may come before a built-in agent, and --to comes before all', async () => {
    const { plugin, addPlugin, standInCodex, config, json } = limited();
    standInCodex();
    plugin('unlisted', 1);
    addPlugin('folder', { 'run.sh': '' }, { name: 'Mine' });
    config('[general]\npriority = ["mine", "codex"]\n');
    expect(statesOf(await json('handoff'))).toEqual(['mine picked-up']);
    expect(statesOf(await json('handoff', '--to', 'unlisted'))).toEqual(['unlisted failed', 'mine picked-up']);
  });

  test('holds no plugin from the project', async () => {
    const { write, json } = limited();
    write('.relay/plugins/planted/plugin.toml', '[plugin]\nname = "planted"\ncommand = "true"\n');
    expect((await json('agents')).map(({ name }) => name)).not.toContain('planted');
  });
});

describe('a broken plugin is named and skipped', () => {
  const manifest = (folder: string): string => join(folder, 'plugin.toml');

  test.each([
    ['bad TOML', {}, (folder, { write }) => write(manifest(folder), '\n[plugin\n'), /plugin\.toml, line 2/],
    ['no manifest', {}, (folder) => rmSync(manifest(folder)), /has no plugin\.toml/],
    ['no command', { command: '' }, undefined, /plugin\.command is missing/],
    ['a misspelt key', { chek: 'true' }, undefined, /plugin\.chek is not a setting/],
    ["a built-in agent's name", { name: 'codex' }, undefined, /taken by a built-in/],
    ['arguments that name no brief', { interactive: true }, undefined, /must hold \{prompt\} or \{file\}/],
    ['a missing script', { command: './gone.sh' }, undefined, /gone\.sh" was not found/],
    ['a missing check', { check: './gone.sh' }, undefined, /gone\.sh" was not found/],
    ['a script that is not executable', {}, (folder) => chmodSync(join(folder, 'run.sh'), 0o600), /chmod \+x/],
    [
      'the same, if interactive',
      { interactive: true, args: ['{file}'] },
      (folder) => chmodSync(join(folder, 'run.sh'), 0o600),
      /chmod \+x/,
    ],
  ])('%s', async (_, fields, spoil, reason) => {
    const stage = limited();
    const folder = stage.addPlugin('torn', { 'run.sh': '' }, fields);
    spoil?.(folder, stage);
    stage.plugin('whole');
    stage.config('[general]\npriority = ["torn", "whole"]\n');
    expect((await stage.json('handoff')).steps).toMatchObject([
      { agent: 'torn', state: 'skipped', reason: expect.stringMatching(reason) },
      { agent: 'whole', state: 'picked-up' },
    ]);
  });

  test('also when no priority lists it, and a later plugin takes the work', async () => {
    const { addPlugin, plugin, relay } = limited();
    addPlugin('torn', {}, { command: '' });
    plugin('whole');
    const named = { exitCode: 0, stderr: expect.stringContaining('"torn" is broken') };
    expect(await relay(['handoff'])).toMatchObject(named);
  });

  test("when it takes another plugin's name", async () => {
    const { addPlugin, plugin, listing } = limited();
    plugin('first');
    addPlugin('second', { 'run.sh': '' }, { name: 'First' });
    expect((await listing('first')).available).toBe(true);
    expect((await listing('second')).reason).toContain('already named "first"');
  });
});

describe.skipIf(missing('terminal'))('an interactive plugin', () => {
  test('gets the terminal and its arguments as they are, and stays open for the user', async () => {
    const stage = limited();
    stage.env.RELAY_HOME = join(stage.home, 'my {project} $(state)');
    const args = ['--read={file}', '{folder}', '{project}', '{other}', '{prompt}'];
    const plugin = { name: 'chat', interactive: true, command: 'run.sh', args };
    const folder = dirname(
      stage.write(join(stage.env.RELAY_HOME, 'plugins/chat/plugin.toml'), toml.stringify({ plugin })),
    );
    const dialogue = 'printf "%s\\n" "$@" > "$HOME/args"; test -t 0 && echo Ready; read -r line; echo "Heard $line"';
    stage.script(join(folder, 'run.sh'), `#!/bin/sh\n${dialogue}\n`);

    const terminal = await openTerminal(stage, process.execPath, [cliUnderTest, 'handoff', '--to', 'chat']);
    await terminal.waitForText('Ready');
    await expect.poll(async () => (await stage.json('history'))[0].state, { timeout: 15_000 }).toBe('unconfirmed');
    await terminal.type('hello\n');
    await terminal.waitForText(/Heard hello[^]*launched, not confirmed/);
    expect(await terminal.waitForExit()).toBe(0);
    const [{ filename }] = await stage.json('history');
    const expected = [
      `--read=${filename}`,
      dirname(filename),
      stage.project,
      '{other}',
      expect.stringContaining(filename),
    ];
    expect(stage.kept('args').trimEnd().split('\n')).toEqual(expected);
  });
});
