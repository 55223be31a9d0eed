import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { isRunning } from '../../src/core/system/processes';
import { readRecords } from '../rig/claude-session.mjs';
import { button, sceneOf, sessionView, tidyUp } from '../rig/editor-scene.mjs';
import { openEditor } from '../rig/editor.mjs';
import { repository } from '../rig/paths.mjs';
import { createSampleProject } from '../rig/sample-project.mjs';
import { createSandbox } from '../rig/sandbox.mjs';
import { inHours } from '../rig/story.mjs';
import { missing } from '../rig/tools.mjs';

const SOON = { timeout: 20_000 };
const OWN_SETTINGS = '{\n  // Mine\n  "theme": "dark"\n}\n';
const FALLBACK_CART = 'export const total = () => 42;\n';

// The tests follow one story in one window. Both agents are stand-ins: round-trip.test.ts runs the real ones.
describe.skipIf(missing('editor'))('the round trip in VS Code', { timeout: 60_000 }, () => {
  let sandbox, scene, editor, status, view, story;
  const home = (path: string) => join(sandbox.home, path);
  const read = (file: string) => readFileSync(file, 'utf8');
  const inProject = (path: string) => join(sandbox.project, path);
  const launches = () => readRecords(home('launches.jsonl'));
  const section = (name: string) => view.getByRole('group', { name, exact: true });
  const textOf = async (locator) => (await locator.innerText()).replace(/\s+/g, ' ');
  const standIn = (name: string, deeds = '') => {
    const script = `#!/bin/sh\nSTAND_IN='${deeds}' exec node '${join(repository, `test/rig/stand-in-${name}.cjs`)}' "$@"\n`;
    chmodSync(sandbox.write(join(sandbox.bin, name), script), 0o755);
  };
  const reportQuota = (usedPercent: number, resetsAt: number) => {
    const reading = { v: 1, at: Date.now(), windows: [{ minutes: 300, usedPercent, resetsAt }] };
    sandbox.write(home('.relay/quota/claude.json'), JSON.stringify(reading));
  };

  beforeAll(async () => {
    sandbox = createSandbox();
    scene = sceneOf(sandbox);
    createSampleProject(sandbox);
    standIn('claude');
    standIn('codex', 'begin told reply finishOnCue stay');
    sandbox.write(home('.claude/settings.json'), OWN_SETTINGS);
    sandbox.write('README.md', 'Already dirty.\n');
    story = scene.session('Round the prices.');
    editor = await openEditor({ sandbox });
    status = editor.statusItem('status');
    view = await sessionView(editor);
  });
  afterEach(async (context) => {
    if (context.task.result?.state === 'fail') await tidyUp(editor, context);
  });
  afterAll(() => sandbox.dispose());

  test('the quota shows only while there is a reading, and warns once', async () => {
    await section('Task').waitFor();
    expect(await section('Quota').count()).toBe(0);
    expect((await status.innerText()).trim()).toBe('Hand off');

    const resetsAt = inHours(2);
    reportQuota(92.6, resetsAt);
    await editor.notification('Claude Code has used 92% of its 5-hour quota').waitFor();
    reportQuota(95, resetsAt);
    await status.getByText('5-hour 95% used').waitFor();
    await expect.poll(() => textOf(section('Quota'))).toMatch(/read just now 5-hour 95% used Resets in (2h|1h 59m)/);
    expect(await editor.notification('quota').count()).toBe(1);

    reportQuota(10, Math.ceil(Date.now() / 1000) + 2);
    await status.getByText('10% used').waitFor();
    await section('Quota').waitFor({ state: 'detached' });
  });

  test('a handoff from a session that would wake itself goes ahead, and then offers the hooks', async () => {
    sandbox.write(home(`.claude/sessions/${process.pid}.json`), JSON.stringify({ sessionId: story.id }));
    story.limit(Math.ceil(Date.now() / 1000) + 8).raw({ type: 'system', content: 'Continuing automatically at 9pm' });
    await button(editor.notification('usage limit'), 'Hand off').click();
    await button(editor.notification('will continue by itself'), 'Install hooks…').click();
    expect(launches()).toHaveLength(1);

    await expect.poll(editor.editorText, SOON).toContain('UserPromptSubmit');
    expect(read(home('.claude/settings.json'))).toBe(OWN_SETTINGS);
    await editor.pick('Install');
    await expect.poll(() => read(home('.claude/settings.json')), SOON).toContain('hook --managed');
    expect(existsSync(home('.codex/hooks.json'))).toBe(false);
  });

  test("the timeline and the diff show the fallback's changes, and not what was already dirty", async () => {
    sandbox.write('src/cart.js', FALLBACK_CART);
    sandbox.write('src/round.js', 'export const round = Math.round;\n');
    await button(view, '2 files changed').click();
    expect(await textOf(section('Trip'))).toMatch(
      /Claude Code until .* Codex since .* Claude Code hit its usage limit 2 files changed cart\.js \+1 −3 round\.js \+1/,
    );
    const diff = editor.page.locator('.multiDiffEditor');
    await expect.poll(() => textOf(diff), SOON).toMatch(/cart\.js.*i\.price \* i\.qty.*=> 42.*round\.js/);
    expect(await textOf(diff)).not.toContain('README');
    await view.getByTitle('src/cart.js (modified)').click();
    await editor.page.getByRole('tab', { name: 'cart.js (Changes Since the Handoff)' }).waitFor();
    await editor.runCommand("Undo the Fallback's Changes…");
    await editor.notification('Codex is still at work. Stop it before you undo').waitFor();
  });

  test('the hand-back is offered at the reset, asks while the fallback works, and is offered again after', async () => {
    await status.getByText('Hand back to Claude Code').click();
    await button(editor.dialog('Codex is still at work, and handing back closes it'), 'Cancel').click();
    // A later toast can push this one out of sight.
    await expect
      .poll(() => editor.hostLog('Relay').match(/work again\. Codex is still at work/g), SOON)
      .toHaveLength(1);

    await editor.runCommand('Clear All Notifications');
    sandbox.write(home('cue'), '');
    const offer = editor.notification('Claude Code can work again. Codex has finished.');
    await offer.waitFor();
    await button(view, 'Hand back to Claude Code').waitFor();
    rmSync(home(`.claude/sessions/${process.pid}.json`));
    await button(offer, 'Hand back to Claude Code').click();

    const back = editor.notification('The work is back with Claude Code. Codex is still open.');
    await back.waitFor();
    const [codex, claude] = launches();
    expect(claude.args).toContain(`--resume=${story.id}`);
    expect(claude.brief).toMatch(/never log card numbers[^]*src\/round\.js/);
    expect(isRunning(codex.pid)).toBe(true);
    await button(back, 'Close Codex').click();
    await expect.poll(() => isRunning(codex.pid), SOON).toBe(false);
    expect(isRunning(claude.pid)).toBe(true);

    await section('Trip').getByText('Handed back').waitFor();
    await button(view, 'Show the hand-back note').click();
    await expect.poll(editor.editorText, SOON).toContain('Also never log card numbers.');
  });

  test('an undo warns of what it leaves, and can be taken back', async () => {
    sandbox.write('src/round.js', 'Reworked since.\n');
    await button(view, 'Undo changes…').click();
    const dialog = editor.dialog('Undo the changes to 1 file?');
    expect(await textOf(dialog)).toMatch(/Restore src\/cart\.js .*since the work came back: src\/round\.js/);
    await button(dialog, 'Undo').click();
    await expect.poll(() => read(inProject('src/cart.js')), SOON).toContain('i.price * i.qty');
    expect(read(inProject('README.md'))).toBe('Already dirty.\n');

    await button(view, 'Redo changes…').waitFor();
    sandbox.write('src/round.js', 'Reworked again.\n');
    await button(view, 'Redo changes…').click();
    await button(editor.dialog('Redo the changes to 1 file?'), 'Redo').click();
    await expect.poll(() => read(inProject('src/cart.js')), SOON).toBe(FALLBACK_CART);
    expect(read(inProject('src/round.js'))).toBe('Reworked again.\n');
  });

  test('the whole conversation can be handed off, with a word on the checkpoint, and a holder that dies holds no more', async () => {
    rmSync(home('cue'));
    sandbox.write('.env.local', 'PORT=3000\n');
    scene.session('Print the currency.').limit();
    await section('Task').getByText('Print the currency.').waitFor();
    await editor.runCommand('Hand Off with the Whole Conversation…');
    await editor.pick('Codex');
    await section('Handoff').getByText('It got the whole conversation').waitFor();
    await editor.notification(/Checkpoints leave out .*\.env\.local/).waitFor();
    await view.getByText('Codex has the work').waitFor();
    process.kill(launches().at(-1).pid, 'SIGKILL');
    await view.getByText('Codex has stopped').waitFor();
  });

  test('an early hand-back says what stands against it, and closes a fallback that is at work', async () => {
    scene.session('Sort the cart.').limit();
    await section('Task').getByText('Sort the cart.').waitFor();
    await status.click();
    await view.getByText('Codex has the work').waitFor();
    const { pid } = launches().at(-1);
    await editor.runCommand('Hand Back');
    await button(editor.dialog(/closes it\. Claude Code is limited for another/), 'Close it and hand back').click();
    await section('Trip').getByText('Handed back').waitFor();
    expect(isRunning(pid)).toBe(false);
  });

  test('the walkthrough sets the agents up, the doctor finds a fault, and removal restores the settings', async () => {
    standIn('codex', 'exit');
    await editor.runCommand('Clear All Notifications');
    await editor.runCommand('Open Walkthrough...');
    await editor.pick('Get Started with Relay');
    await editor.page.locator('.getting-started-step').getByText('Set Up Agents', { exact: true }).click();
    await editor.pick('Install');
    await expect.poll(editor.editorText, SOON).toContain('Review hooks');
    expect(read(home('.codex/hooks.json'))).toContain('hook --managed');

    const installed = read(home('.claude/settings.json'));
    sandbox.write(home('.claude/settings.json'), installed.replace('{', '{ "disableAllHooks": true,'));
    await editor.runCommand('Run Doctor');
    await editor.page.getByPlaceholder('1 fault').press('Enter');
    await editor.notification('Remove disableAllHooks').waitFor();

    sandbox.write(home('.claude/settings.json'), installed);
    await editor.runCommand('Remove Agent Set-Up');
    await editor.pick(/^Remove$/);
    await expect.poll(() => read(home('.claude/settings.json')), SOON).toBe(OWN_SETTINGS);
    await expect.poll(() => existsSync(home('.codex/hooks.json')), SOON).toBe(false);
  });
});
