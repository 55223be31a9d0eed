import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { REAL_AGENTS } from '../rig/agents/all.mjs';
import { handoffsIn } from '../rig/agents/handoffs.mjs';
import { button, sceneOf, sessionView, tidyUp } from '../rig/editor-scene.mjs';
import { openEditor } from '../rig/editor.mjs';
import { callTool, hang, say, usageLimit } from '../rig/models/steps.mjs';
import { createSampleProject } from '../rig/sample-project.mjs';
import { createSandbox } from '../rig/sandbox.mjs';
import { fakeAnthropicKey } from '../rig/secrets.mjs';
import { inHours } from '../rig/story.mjs';
import { missing } from '../rig/tools.mjs';

const SOON = { timeout: 30_000 };
const REPLY = 'Carrying on.';

// The tests share one window, in which each begins a new session.
describe.skipIf(missing('editor', 'claude', 'codex', 'gemini'))('handoffs in VS Code', { timeout: 120_000 }, () => {
  let sandbox, scene, claude, codex, gemini, editor, status;
  const agentProcesses = () => handoffsIn(sandbox).agentProcesses();
  const stepsIn = async (view) =>
    (await view.getByRole('group', { name: 'Handoff' }).getByRole('listitem').allInnerTexts()).map((text) =>
      text.replace(/\s+/g, ' '),
    );

  /** Resolves to all that Codex's model has read once it has been handed the work. */
  async function nextBriefToCodex(): Promise<string> {
    const second = codex.model.requests.length + 2;
    codex.model.addSteps(REAL_AGENTS.codex.readNamedFiles(), say(REPLY));
    const request = await codex.model.waitForRequest(second);
    await status.getByText('Handed off to Codex').waitFor();
    return REAL_AGENTS.codex.toolOutputs(request).join('');
  }

  beforeAll(async () => {
    sandbox = createSandbox();
    scene = sceneOf(sandbox);
    createSampleProject(sandbox);
    claude = await REAL_AGENTS.claude.setUp(sandbox, []);
    codex = await REAL_AGENTS.codex.setUp(sandbox, []);
    gemini = await REAL_AGENTS.gemini.setUp(sandbox, []);
    editor = await openEditor({ sandbox });
    status = editor.statusItem('status');
    await status.getByText('Relay').waitFor();
  });
  afterEach(async (context) => {
    await tidyUp(editor, context, [claude, codex, gemini]);
    await expect.poll(agentProcesses, SOON).toEqual([]);
  });
  afterAll(() => sandbox.dispose());

  test('a rate-limited Claude Code goes to Codex, with the whole brief and no key', async () => {
    const key = fakeAnthropicKey();
    const file_path = join(sandbox.project, 'src/cart.js');
    claude.model.addSteps(
      callTool('Read', { file_path }),
      callTool('Edit', { file_path, old_string: 'i.price * i.qty', new_string: 'i.price' }),
      callTool('Bash', { command: 'npm test' }),
      usageLimit(inHours(2)),
    );
    await claude.run(`Simplify the total. Never touch the receipt. Our key is ${key}`);

    await status.getByText(/resets in (2h|1h 5\dm)/).waitFor();
    await button(editor.notification(/Claude Code hit its usage limit\. Resets in/), 'Hand off').click();
    const dialog = editor.dialog('The brief may hold a secret');
    expect(await dialog.innerText()).not.toContain(key.slice(-12));
    const [received] = await Promise.all([nextBriefToCodex(), button(dialog, 'Redact and send').click()]);

    await expect.poll(editor.terminalText, SOON).toContain(REPLY);
    const [handoff] = await scene.history();
    expect(handoff).toMatchObject({ agent: 'codex', success: true });
    expect(received).toContain(readFileSync(handoff.filename, 'utf8'));
    for (const fact of ['Never touch the receipt.', 'src/cart.js', 'sums items', 'REDACTED']) {
      expect(received).toContain(fact);
    }
    expect(JSON.stringify(codex.model.requests) + editor.hostLog('Relay')).not.toContain(key.slice(-12));
  });

  test('an edited preview is scanned again, and is what gets sent', async () => {
    const key = fakeAnthropicKey(1);
    scene.session('Round the prices.').limit();
    await button(editor.notification('usage limit'), 'Preview').click();
    await editor.codeLens(/Score 100 · \d+ tokens/).waitFor();
    await editor.codeLens('To Codex: free').waitFor();

    await editor.page.keyboard.insertText(`Round half to even. Use ${key}\n`);
    await editor.codeLens('1 possible secret in your edits').waitFor();
    // The edits count wherever the user clicks.
    await status.click();
    const sending = button(editor.dialog('in line 1'), 'Redact and send').click();
    const [received] = await Promise.all([nextBriefToCodex(), sending]);

    expect(received).toContain('Round half to even.');
    expect(received).toContain('Round the prices.');
    expect(received).not.toContain(key.slice(-12));
    await editor.page.getByRole('tab', { name: 'Brief.md' }).waitFor({ state: 'detached' });
  });

  test('a second click starts no second agent unasked, and leaves only one when confirmed', async () => {
    scene.session('Sort the cart.').limit();
    await editor.notification('usage limit').waitFor();
    // VS Code draws the status bar a moment later, and until then a click on it does what it did before.
    await status.getByText('resets in').waitFor();
    await Promise.all([nextBriefToCodex(), status.click()]);
    await expect.poll(editor.terminalText, SOON).toContain(REPLY);
    const first = await agentProcesses();

    await editor.runCommand('Show Notifications');
    await button(editor.page.locator('.notifications-center'), 'Hand off').click();
    const anyway = button(editor.dialog(/Codex (already has the work|is still at work)/), 'Hand off anyway');
    await anyway.waitFor();
    expect(await agentProcesses()).toEqual(first);
    await Promise.all([nextBriefToCodex(), anyway.click()]);
    const second = await agentProcesses();
    expect(second).not.toEqual([]);
    expect(second.filter((line) => first.includes(line))).toEqual([]);
  });

  test('a silent agent can be waited for, left and retried, and a handoff cancelled', async () => {
    scene.configure({ general: { priority: ['codex'], pickup_seconds: 4 } });
    codex.model.addSteps(hang(), hang());
    const asked = codex.model.requests.length;
    scene.session('Add a tax.').limit();
    const view = await sessionView(editor);
    await button(view, 'Hand off to Codex').click();
    await codex.model.waitForRequest(asked + 1);

    await status.getByText('Waiting for you').waitFor();
    await button(view, 'Keep waiting').click();
    await status.getByText('Handing off…').waitFor();
    await button(view, 'Try the next').click();
    await editor.notification('No agent took the work. Codex: It did not reply in time').waitFor();
    expect(await agentProcesses()).toEqual([]);

    await button(view, 'Retry').click();
    await codex.model.waitForRequest(asked + 2);
    await button(view, 'Cancel').click();
    await expect.poll(() => stepsIn(view), SOON).toEqual([expect.stringContaining('Codex Cancelled')]);
    expect(await agentProcesses()).toEqual([]);
    await status.getByText('resets in').waitFor();
  });

  // Last, since Codex stays limited after it.
  test('a chain goes missing, then limited at once, then picked up', async () => {
    scene.configure({ general: { priority: ['aider', 'codex', 'gemini'] } });
    codex.model.addSteps(usageLimit(inHours(1)));
    gemini.model.addSteps(REAL_AGENTS.gemini.readNamedFiles(), say(REPLY));
    scene.session('Print the currency.').limit();
    await editor.notification('usage limit').waitFor();
    await status.getByText('resets in').click();

    const request = await gemini.model.waitForRequest(2);
    expect(REAL_AGENTS.gemini.toolOutputs(request).join('')).toContain('Print the currency.');
    const view = await sessionView(editor);
    await expect
      .poll(() => stepsIn(view), SOON)
      .toEqual([
        expect.stringMatching(/^Aider Skipped .*not installed/),
        expect.stringMatching(/^Codex Failed .*usage limit/),
        expect.stringMatching(/^Gemini Picked up/),
      ]);
    expect((await agentProcesses()).filter((line) => !line.includes('gemini'))).toEqual([]);
    // Neither Codex's limit nor its ending is news of its own.
    expect(await editor.notification(/Codex|terminal process/).count()).toBe(0);

    await editor.runCommand('Show Stats');
    const stats = await editor.webview('[aria-label="Totals"]');
    const history = await scene.history();
    const totals = (await stats.getByRole('region', { name: 'Totals' }).innerText()).replace(/\s+/g, ' ');
    expect(totals).toContain(`Handoffs ${history.length} `);
    const byAgent = await stats.getByRole('group', { name: 'By agent' }).innerText();
    expect(byAgent).toMatch(/Gemini\s+1 succeeded/);
    expect(byAgent).toMatch(/Codex\s.*\d failed/);
    await stats.getByRole('button', { name: /Gemini.*Print the currency/ }).click();
    await expect.poll(editor.editorText, SOON).toContain('Print the currency.');
  });
});
