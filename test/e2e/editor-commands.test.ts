import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { packageScriptedChat } from '../rig/editor-companion.mjs';
import { button, sceneOf, sessionView, tidyUp } from '../rig/editor-scene.mjs';
import { openEditor } from '../rig/editor.mjs';
import { serverSentEvents, startHttpApi } from '../rig/models/http-api.mjs';
import { packagedExtension } from '../rig/paths.mjs';
import { addLimitedSession, createSampleProject } from '../rig/sample-project.mjs';
import { createSandbox } from '../rig/sandbox.mjs';
import { missing } from '../rig/tools.mjs';

const SOON = { timeout: 30_000 };

// The tests share one window, and the later ones use the history that the earlier ones made.
describe.skipIf(missing('editor'))('the palette and the sidebar', { timeout: 120_000 }, () => {
  let sandbox, scene, editor, view;
  const state = (...parts: string[]) => join(sandbox.home, '.relay', ...parts);
  const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
  const section = (name: string) => view.getByRole('group', { name, exact: true });

  beforeAll(async () => {
    sandbox = createSandbox();
    scene = sceneOf(sandbox);
    createSampleProject(sandbox);
    const extensions = [packagedExtension, await packageScriptedChat(sandbox)];
    const settings = { 'chat.disableAIFeatures': false, 'relay.notifyOnLimit': false };
    editor = await openEditor({ sandbox, extensions, settings });
    view = await sessionView(editor);
  });
  afterEach((context) => tidyUp(editor, context));
  afterAll(() => sandbox.dispose());

  test('the sidebar starts empty, then follows a session', async () => {
    await view.getByText('No agent has worked in this folder yet').waitFor();
    await editor.runCommand('Hand Off');
    await editor.notification('there is nothing to send').waitFor();

    addLimitedSession(sandbox);
    await view.getByText('Claude Code hit its usage limit').waitFor();
    expect(await section('Task').innerText()).toContain('case-insensitive');
    expect(await editor.notification('usage limit').count()).toBe(0);
    await view.getByRole('button', { name: 'discount.js src' }).click();
    await editor.page.getByRole('tab', { name: 'discount.js' }).waitFor();
    sandbox.write('src/made-by-hand.js', '');
    await view.getByRole('button', { name: 'made-by-hand.js src' }).waitFor();
  });

  test('markup in a session stays text, and an older session can be picked and copied', async () => {
    const markup = '<img src=x> $(zap) [Click](command:workbench.action.reloadWindow)';
    scene.session(markup);
    await section('Task').getByText(markup).waitFor();
    await editor.runCommand('Pick Session…');
    await editor.page.locator('.quick-input-list').getByText('(zap)').waitFor();
    await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'limited' }).click();
    await section('Task').getByText('case-insensitive').waitFor();

    await editor.runCommand('Copy Brief');
    await expect.poll(clipboard, SOON).toContain('Also make the codes case-insensitive.');
    await editor.runCommand('Preview Brief');
    await editor.codeLens(/About \d+ tokens/).waitFor();
    await editor.page.keyboard.insertText('Mind the rounding.\n');
    await editor.codeLens('Copy').click();
    await expect.poll(clipboard, SOON).toMatch(/^Mind the rounding\.\n# /);
    await editor.runCommand('Revert and Close Editor');
  });

  test('init writes a config, and a broken one is named with its line until it is mended', async () => {
    await editor.runCommand('Init or Open Config');
    await expect.poll(editor.editorText, SOON).toContain('[general]');
    sandbox.write(state('config.toml'), '[general]\npriority = codex\n');
    await view
      .getByRole('alert')
      .getByText(/config\.toml.*2/)
      .waitFor();

    scene.configure({ general: { priority: ['codex', '[nobody](command:relay.copy)'] } });
    await view.getByRole('alert').waitFor({ state: 'detached' });
    await editor.runCommand('Validate Config and Agents');
    const problem = editor.notification('There is no agent named "[nobody]');
    await problem.waitFor();
    expect(await problem.locator('.notification-list-item-message a').count()).toBe(0);
  });

  test('an API agent gets the key from secret storage, and its answer is shown in a terminal', async () => {
    const path = '/v1/chat/completions';
    const answer = { choices: [{ delta: { content: 'Lower-case the code first.' }, finish_reason: 'stop' }] };
    const api = await startHttpApi(sandbox, { [path]: [serverSentEvents(answer, '[DONE]')] });
    scene.configure({ agents: { openai: { url: `${api.url}/v1` } } });
    await editor.runCommand('Set API Key…');
    await editor.pick('OpenAI');
    await editor.answer('secret storage', 'dummy-editor-key');
    await editor.page.locator('.statusbar').getByText('Saved the key for OpenAI').waitFor();

    await editor.runCommand('Hand Off to…');
    await editor.pick('OpenAI');
    await expect.poll(editor.terminalText, SOON).toContain('Lower-case the code first.');
    expect(api.requestsTo(path)[0].headers.authorization).toBe('Bearer dummy-editor-key');
    await expect.poll(() => scene.history(), SOON).toMatchObject([{ agent: 'openai', success: true }]);
    expect((await sandbox.run('grep', ['-rl', 'dummy-editor-key', sandbox.root])).stdout).toBe('');
  });

  test('a new plugin is listed, and takes a replayed brief', async () => {
    await editor.runCommand('New Plugin…');
    await editor.answer('Name the agent', 'echo-back');
    await editor.pick('By a script');
    await expect.poll(editor.editorText, SOON).toContain('name = "echo-back"');
    sandbox.write(state('plugins/echo-back/handoff.sh'), '#!/bin/sh\ncat > "$HOME/taken.md"\n');
    await editor.runCommand('Show Agents');
    await editor.pick('echo-back');
    await editor.notification('echo-back is ready').waitFor();

    await editor.runCommand('Replay a Handoff…');
    await editor.pick('OpenAI');
    await editor.pick('echo-back');
    await expect
      .poll(() => scene.history(), SOON)
      .toMatchObject([{ agent: 'echo-back', success: true }, { agent: 'openai' }]);
    const [again, first] = (await scene.history()).map(({ filename }) => readFileSync(filename, 'utf8'));
    expect(again).toBe(first);
    expect(readFileSync(join(sandbox.home, 'taken.md'), 'utf8')).toBe(first);
  });

  test("VS Code's chat is given the prompt and the brief", async () => {
    scene.session('Translate the receipt.').limit();
    await section('Task').getByText('Translate the receipt.').waitFor();
    await editor.runCommand('Hand Off to…');
    await editor.pick('VS Code Chat');
    const file = join(sandbox.home, 'chat-request.json');
    await expect.poll(() => existsSync(file), SOON).toBe(true);
    await section('Handoff').getByText('Launched, not confirmed').waitFor();

    const [{ filename }] = await scene.history();
    const { prompt, files } = JSON.parse(readFileSync(file, 'utf8'));
    expect(prompt).toContain(filename);
    expect(files).toContain(filename);
  });

  test('history opens a brief, and clean deletes it', async () => {
    await editor.runCommand('Show History');
    await editor.pick('echo-back');
    await expect.poll(editor.editorText, SOON).toContain('case-insensitive');

    // The chat still holds the work, so its brief stays.
    const [inUse, ...briefs] = (await scene.history()).map(({ filename }) => filename);
    await editor.runCommand('Clean Up Old Briefs…');
    await editor.pick(/^All$/);
    await button(editor.dialog(`Delete ${briefs.length} briefs?`), 'Delete').click();
    await expect.poll(() => [inUse, ...briefs].filter(existsSync), SOON).toEqual([inUse]);
  });

  test('an agent that exits at once is a failed step, and the brief can be copied', async () => {
    scene.configure({ general: { priority: ['codex'] }, agents: { codex: { binary: join(sandbox.bin, 'false') } } });
    scene.session('Bold the total.').limit();
    await section('Task').getByText('Bold the total.').waitFor();
    await editor.runCommand('Hand Off');
    // The chat was handed the work, and gives no sign of having finished.
    await button(editor.dialog('Hand off now?'), 'Hand off anyway').click();
    await section('Handoff').getByText('exited with code 1').waitFor();
    await button(editor.notification('No agent took the work'), 'Copy the brief').click();
    await expect.poll(clipboard, SOON).toContain('Bold the total.');
  });

  test('`relay` is on the PATH of a terminal, and its completions open', async () => {
    await editor.runCommand('Create New Terminal');
    await expect.poll(editor.terminalText, SOON).toMatch(/[$#] /);
    await editor.page.keyboard.type('relay --version\n');
    await expect.poll(editor.terminalText, SOON).toContain(version);

    await editor.runCommand('Generate Shell Completions…');
    await editor.pick('zsh');
    await expect.poll(editor.editorText, SOON).toContain('#compdef relay');
  });
});
