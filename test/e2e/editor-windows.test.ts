import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { readNamedFiles, setUpCodex } from '../rig/agents/codex.mjs';
import { button, sceneOf, sessionView, tidyUp } from '../rig/editor-scene.mjs';
import { openEditor } from '../rig/editor.mjs';
import { toolOutputs } from '../rig/models/responses.mjs';
import { say } from '../rig/models/steps.mjs';
import { createSampleProject } from '../rig/sample-project.mjs';
import { createSandbox } from '../rig/sandbox.mjs';
import { fakeAnthropicKey } from '../rig/secrets.mjs';
import { inHours } from '../rig/story.mjs';
import { missing } from '../rig/tools.mjs';

const SLOW = { timeout: 120_000 };
const SOON = { timeout: 30_000 };

describe.skipIf(missing('editor', 'codex'))('a window with three folders', SLOW, () => {
  let sandbox, scene, codex, editor, status, view, api, web;
  // A toast can hide itself before it is counted, but the log has a line for each.
  const noticesLogged = () => editor.hostLog('Relay').match(/hit its usage limit.*Resets in/g)?.length ?? 0;

  beforeAll(async () => {
    sandbox = createSandbox();
    scene = sceneOf(sandbox);
    [api, web] = [scene.folder('api'), scene.folder('web')];
    const folders = [sandbox.project, api, web];
    codex = await setUpCodex(sandbox, [], { folders });
    scene.session('Sort the cart.').limit(inHours(-1));
    editor = await openEditor({ sandbox, folders });
    status = editor.statusItem('status');
    view = await sessionView(editor);
  });
  afterEach((context) => tidyUp(editor, context, [codex]));
  afterAll(() => sandbox.dispose());

  test('gives no notification for a limit that has reset', async () => {
    await view.getByText('Claude Code can work again').waitFor();
    expect(noticesLogged()).toBe(0);
    expect(await editor.notification('limit').count()).toBe(0);
    expect((await status.innerText()).trim()).toBe('Hand off');
  });

  test('shares one notification with a second window', async () => {
    const second = await editor.openWindow(sandbox.project);
    await second.statusItem('status').and(second.page.getByLabel('can work again')).waitFor();
    const story = scene.session('Filter the cart.').limit();

    const toasts = async () =>
      (await editor.notification('limit').count()) + (await second.notification('limit').count());
    for (const window of [editor, second]) await window.statusItem('status').getByText('resets in').waitFor();
    await expect.poll(toasts, SOON).toBe(1);
    story.user('continue').say('Back at it.');
    for (const window of [editor, second]) {
      await window.statusItem('status').getByText('resets in').waitFor({ state: 'detached' });
    }
    expect(noticesLogged()).toBe(1);
    await second.close();
  });

  test('tells of the reset after "Wait"', async () => {
    const story = scene.session('Count the cart.').limit(Math.ceil(Date.now() / 1000) + 10);
    await button(editor.notification('usage limit'), 'Wait').click();
    await editor.notification('The limit has reset, so Claude Code can work again').waitFor();
    story.user('continue').say('Back at it.');
  });

  test('names the folder that is limited, and "Always" names the agents and hands off there', async () => {
    codex.model.addSteps(readNamedFiles(), say('Carrying on.'));
    scene.session('Page the orders.', api).limit();
    await button(editor.notification('hit its usage limit in api'), 'Always…').click();
    await view.getByText('Page the orders.').first().waitFor();
    await button(editor.dialog('Always hand off to Codex?'), 'Always hand off').click();

    expect(toolOutputs(await codex.model.waitForRequest(2)).join('')).toContain('Page the orders.');
    await view.getByText('Hands off to Codex without asking').waitFor();
    await status.getByText('Handed off to Codex').waitFor();
    expect(JSON.parse(readFileSync(codex.transcripts()[0], 'utf8').split('\n')[0]).payload.cwd).toBe(api);
    expect(await scene.history(api)).toMatchObject([{ agent: 'codex', success: true }]);
    expect(await scene.history()).toEqual([]);
  });

  test('hands off with no click, redacted, only in a folder that has the consent', async () => {
    const key = fakeAnthropicKey();
    const story = scene.session(`Style the basket. Use ${key}`, web);
    await editor.runCommand('Pick Folder…');
    await editor.pick('web');
    await view.getByText('Style the basket.').first().waitFor();
    expect(await view.getByText('without asking').count()).toBe(0);
    await editor.runCommand('Turn On Automatic Handoffs…');
    await button(editor.dialog('limit in web'), 'Always hand off').click();
    await view.getByText('without asking').waitFor();

    const second = codex.model.requests.length + 2;
    codex.model.addSteps(readNamedFiles(), say('Carrying on.'));
    story.limit();
    const received = toolOutputs(await codex.model.waitForRequest(second)).join('');
    expect(received).toContain('Style the basket.');
    expect(received).not.toContain(key.slice(-12));
    await button(editor.notification('in web. Handed off to Codex.'), 'Ask next time').click();
    await view.getByText('without asking').waitFor({ state: 'detached' });
  });
});

describe.skipIf(missing('editor', 'codex'))('an untrusted window', SLOW, () => {
  let sandbox, editor;
  beforeAll(() => void (sandbox = createSandbox()));
  afterEach((context) => tidyUp(editor, context));
  afterAll(() => sandbox.dispose());

  test('shows the brief, but runs neither an agent nor git until it is trusted', async () => {
    const scene = sceneOf(sandbox);
    createSampleProject(sandbox);
    const codex = await setUpCodex(sandbox, [readNamedFiles(), say('Carrying on.')]);
    // Git runs this at each `git status`.
    const gitRan = join(sandbox.home, 'git-ran');
    sandbox.git('config', 'core.fsmonitor', `touch '${gitRan}'; false`);
    scene.session('Sort the cart.').limit();
    editor = await openEditor({ sandbox, trusted: false });

    const notice = editor.notification('usage limit');
    await notice.waitFor();
    expect(await notice.locator('.monaco-button').allInnerTexts()).toEqual(['Trust to hand off', 'Preview', 'Wait']);
    await button(notice, 'Preview').click();
    await expect.poll(editor.editorText, SOON).toContain('Sort the cart.');
    await editor.runCommand('Hand Off');
    const refusal = editor.notification('until you trust this folder');
    await refusal.waitFor();
    expect(existsSync(gitRan)).toBe(false);
    expect(codex.model.requests).toEqual([]);
    expect(await editor.page.locator('.terminal-wrapper').count()).toBe(0);

    await button(refusal, 'Manage trust').click();
    await editor.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await editor.statusItem('status.workspaceTrust').waitFor({ state: 'detached' });
    await editor.page.keyboard.press('Escape');
    await editor.runCommand('Hand Off');
    expect(toolOutputs(await codex.model.waitForRequest(2)).join('')).toContain('Sort the cart.');
  });
});
