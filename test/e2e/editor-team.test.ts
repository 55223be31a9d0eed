import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { openContext } from '../../src/core/brief/context';
import { archiveSession, createSession } from '../../src/core/team/sessions/named-sessions';
import { teamOf } from '../../src/core/team/place';
import { changePolicy, policyPath, readPolicy } from '../../src/core/team/rules/policy';
import { postMessage, postNote } from '../../src/core/team/mail/post';
import { record } from '../../src/core/team/record';
import { runCommand } from '../rig/agents/codex.mjs';
import { FAILED_CHECK } from '../rig/autonomy.mjs';
import { button, tidyUp, viewFrame } from '../rig/editor-scene.mjs';
import { openEditor } from '../rig/editor.mjs';
import { isOldestEditor } from '../rig/install/editor.mjs';
import { hang, say } from '../rig/models/steps.mjs';
import { setUpPair, taskIn } from '../rig/pair.mjs';
import { createSandbox } from '../rig/sandbox.mjs';
import { fillLedger } from '../rig/team-story';
import { missing } from '../rig/tools.mjs';

const SOON = { timeout: 30_000 };
const CART = 'export const total = (cents) =>\n  Math.floor(cents);\n';

// The tests share a window. Each try has a named session of its own, and so an empty board, inbox and timeline.
describe.skipIf(missing('editor', 'claude', 'codex'))('the team in the editor', { timeout: 180_000 }, () => {
  let sandbox, context, pair, editor, view;
  let tries = 0;
  const tab = (name) => view.getByRole('tab', { name }).click();
  const rows = () => view.getByRole('tabpanel').getByRole('listitem');
  const row = (text) => rows().filter({ hasText: text });
  const agent = (name) => view.getByRole('group', { name, exact: true });
  async function send(to, kind, text) {
    await view.getByLabel('Recipient').selectOption(to);
    await view.getByLabel('Send as').selectOption(kind);
    await view.getByLabel('Text to send').fill(text);
    await view.getByLabel('Text to send').press('Enter');
  }

  beforeAll(async () => {
    sandbox = createSandbox();
    sandbox.git('init');
    sandbox.git('commit', '--allow-empty', '-m', 'Start');
    sandbox.write('package.json', '{"scripts": {"test": "node --check cart.js"}, "type": "module"}');
    pair = await setUpPair(sandbox);
    const host = { home: sandbox.home, env: sandbox.env, platform: process.platform, now: () => new Date() };
    context = await openContext(host, sandbox.project);
    const settings = { 'git.enabled': false, 'workbench.reduceMotion': 'on' };
    editor = await openEditor({ sandbox, settings, viewport: { width: 1500, height: 1100 } });
    await editor.runCommand('Show Team');
  });
  beforeEach(async () => {
    sandbox.write('cart.js', CART);
    const { id } = await createSession(context, { id: `try-${++tries}` });
    // A new binding is no entry, so without one the view would show it only at its next look.
    await postNote({ ...context, team: 'default' }, { by: 'human', text: id });
    view = await viewFrame(editor, 'team');
    await button(view, `Named session ${id}`).waitFor();
    await tab('Timeline');
  });
  afterEach(async (test) => {
    await tidyUp(editor, test, [pair.claude, pair.codex]);
    rmSync(policyPath(context), { force: true });
    if (test.task.result?.state === 'fail') await sandbox.relay(['team', 'stop']);
    // It is refused until the agents have gone.
    await expect.poll(() => archiveSession(context, teamOf(context)), SOON).toBeDefined();
  });
  afterAll(() => sandbox.dispose());

  test('the real pair hands off, wakes, replies, notes and proposes, and the user accepts', async () => {
    const { claude, codex } = pair;
    await editor.runCommand('Start Pair');
    for (const name of ['Claude Code', 'Codex']) await agent(name).getByText('Idle').waitFor();
    // VS Code 1.99 shows a terminal that started hidden in the panel, wherever it was meant to be.
    if (isOldestEditor) {
      await expect.poll(() => editor.page.locator('.terminal-tabs-entry').count(), SOON).toBe(2);
    } else {
      const panes = await editor.page.locator('.editor-group-container .terminal-wrapper').all();
      const [left, right] = await Promise.all(panes.map((pane) => pane.boundingBox()));
      expect(right.y).toBe(left.y);
      expect(right.x).toBeGreaterThanOrEqual(left.x + left.width - 1);
    }

    claude.model.addSteps(
      claude.tool('handoff', { ask: 'Check the rounding in cart.js' }),
      say('Asked.'),
      claude.tool('append_note', { text: 'We keep rounding down.' }),
      claude.tool('propose_final', { summary: 'The rounding is right.', evidence: 'Codex read it' }),
    );
    codex.model.addSteps((body) =>
      codex.tool('send_to_claude', { text: 'It rounds <b>down</b>', handles_handoff_id: taskIn(body) }),
    );
    await send('Claude Code', 'Message', 'Get a second opinion');
    await editor.notification('Claude Code proposes to finish: The rounding is right.').waitFor();
    await button(view.getByRole('region', { name: 'Proposal' }), 'Accept').click();
    await row('Proposal accepted').waitFor();
    expect(await rows().allInnerTexts()).toEqual(
      [
        /You[^]*Proposal accepted/,
        /Claude Code[^]*The rounding is right[^]*Proposal to finish/,
        /Claude Code[^]*We keep rounding down[^]*Note/,
        /Codex → Claude Code[^]*It rounds <b>down<\/b>[^]*Reply/,
        /Claude Code → Codex[^]*Check the rounding[^]*Task/,
        /You → Claude Code[^]*Get a second opinion/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    const { proposals } = await pair.untilAllRead();
    expect(proposals).toMatchObject([{ decision: { by: 'human', verdict: 'accepted' } }]);
    await tab('Board');
    await row('Check the rounding').getByText('Done').waitFor();

    for (const name of ['Claude Code', 'Codex']) await agent(name).getByText('Idle').waitFor();
    await editor.runCommand('Stop Pair');
    for (const name of ['Claude Code', 'Codex']) await agent(name).getByText('Not running').waitFor();
  });

  test('a task is given, handed over and called off, and text that is refused stays in the box', async () => {
    const long = 'x'.repeat(50_001);
    await send('Codex', 'Task', long);
    await view.getByText('the limit is 50000').waitFor();
    expect(await view.getByLabel('Text to send').inputValue()).toBe(long);
    await send('Codex', 'Task', 'Write the docs');
    await agent('Codex').getByText('Write the docs').waitFor();

    await editor.runCommand("Hand Over an Agent's Tasks…");
    await editor.pick('Codex');
    await agent('Claude Code').getByText('Write the docs').waitFor();
    await tab('Board');
    await button(view, 'Cancel task: Write the docs').click();
    await button(editor.dialog('Call this task off?'), 'Call off').click();
    await view.getByText('No task is open.').waitFor();
  });

  test('a switch that gives power needs a confirmation, and one that takes it does not', async () => {
    await tab('Policy');
    const autonomy = view.getByRole('switch', { name: /^Autonomy/ });
    await autonomy.click();
    await editor.dialog('Change “Autonomy” from off to on?').waitFor();
    expect(readPolicy(context).autonomy).toBe(false);
    await button(editor.dialog('Autonomy'), 'Change').click();
    await autonomy.and(view.getByRole('switch', { checked: true })).click();
    await autonomy.and(view.getByRole('switch', { checked: false })).waitFor();
    expect(readPolicy(context).autonomy).toBe(false);

    await view.getByRole('button', { name: /^Max exchanges/ }).click();
    await editor.answer('How many turns', '12');
    await expect.poll(() => readPolicy(context).max_exchanges, SOON).toBe(12);
  });

  test("a review's findings lead to their line, and a review can be cancelled", async () => {
    const { claude, codex } = pair;
    claude.model.addSteps(say('No findings.'), hang());
    codex.model.addSteps(say('cart.js:2: high: Flooring loses a cent.\nThat is all that I saw.'), hang());
    await editor.runCommand('Review My Changes');
    await editor.notification('1 finding. Codex and Claude Code reviewed 2 files.').waitFor();
    await editor.page.locator('.markers-panel .monaco-list-row', { hasText: 'Flooring loses a cent' }).dblclick();
    await editor.statusItem('status.editor.selection').getByText('Ln 2,').waitFor();
    await tab('Results');
    await row('Codex · Review').getByRole('button').click();
    await expect.poll(editor.editorText, SOON).toContain('That is all that I saw.');

    await editor.runCommand('Review My Changes');
    await expect.poll(() => row('Running').count(), SOON).toBe(2);
    await button(editor.notification('Reviewing your changes'), 'Cancel').click();
    await expect.poll(() => row('Cancelled ·').count(), SOON).toBe(2);

    await editor.runCommand('Run Release Gate…');
    await editor.pick('Run');
    await row('1 check passed').waitFor();
  });

  test('a find is investigated at a click, and is then asked about no more', async () => {
    for (const { model } of [pair.claude, pair.codex]) model.addSteps(say('It floors.\nVerdict: fix'));
    await record(context, FAILED_CHECK);
    await changePolicy(context, { autonomy: true, scanner: 'ask', idle_seconds: 0 });
    const mail = view.getByRole('region', { name: 'Messages for you' });
    await mail.getByText('A check failed').waitFor();
    await button(mail, 'Investigate').click();
    await button(editor.notification('Show the advice'), 'Show the advice').click();
    await expect.poll(editor.editorText, SOON).toContain('It floors.');
    await mail.waitFor({ state: 'detached' });
  });

  test("a gated write's patch is reviewed in the diff editor, and changes the file only if it is applied", async () => {
    const source = () => readFileSync(join(sandbox.project, 'cart.js'), 'utf8');
    const card = view.getByRole('region', { name: 'Patch' });
    async function reviewWrite(method) {
      pair.codex.model.addSteps(runCommand(`sed -i s/floor/${method}/ cart.js`), say('Changed the rounding.'));
      await record(context, { ...FAILED_CHECK, title: `npm run ${method}` });
      await changePolicy(context, { autonomy: true, act: true, act_budget_usd: 5, idle_seconds: 0 });
      await button(card, 'Review').click();
      await editor.page
        .locator('.multiDiffEditor .view-line', { hasText: `Math.${method}` })
        .first()
        .waitFor();
      await changePolicy(context, { act: false });
    }
    await reviewWrite('ceil');
    await button(card, 'Discard…').click();
    await button(editor.dialog('Discard this patch?'), 'Discard').click();
    await card.waitFor({ state: 'detached' });
    await reviewWrite('round');
    expect(source()).toBe(CART);
    await button(card, 'Apply').click();
    await card.waitFor({ state: 'detached' });
    expect(source()).toContain('Math.round');
    await view.getByRole('region', { name: 'Messages for you' }).waitFor({ state: 'detached' });
    await editor.page.locator('.multiDiffEditor').waitFor({ state: 'detached' });
  });

  test('the viewer runs from the installed extension', async () => {
    const script = await sandbox.run('sh', ['-c', 'echo ../editor-*/extensions/relay.*/dist/cli.cjs']);
    const viewer = sandbox.run('node', [script.stdout.trim(), 'viewer']);
    sandbox.onDispose(() => (viewer.kill(), viewer));
    const [url] = await once(viewer.stdout, 'data');
    const page = await editor.page.context().newPage();
    await page.goto(String(url).trim());
    await page.getByRole('group', { name: 'Codex' }).getByText('Not running').waitFor();
    await page.close();
  });

  test('two windows give one notification for a message to the user', async () => {
    const second = await editor.openWindow(sandbox.project);
    await second.runCommand('Show Team');
    onTestFinished(() => second.close());
    const other = await viewFrame(second, 'team');
    await other.getByRole('tab', { name: 'Board' }).waitFor();
    const text = `Which currency is number ${tries}?`;
    await postMessage(context, { by: 'codex', to: 'human', text });
    for (const each of [view, other]) await each.getByText('A message for you').waitFor();
    const counts = () => Promise.all([editor, second].map((each) => each.notification(text).count()));
    await expect.poll(async () => (await counts()).sort(), SOON).toEqual([0, 1]);
    await button(other, 'Mark as read').click();
    await view.getByText('A message for you').waitFor({ state: 'detached' });
    expect(editor.hostLog('Relay').split(text)).toHaveLength(2);
  });

  test('a named session is made in a new worktree, rebound when that is gone, and archived', async () => {
    const id = `gifts-${tries}`;
    const worktree = `${sandbox.project}-${id}`;
    await editor.runCommand('Create Named Session…');
    await editor.answer('Name the session', id);
    await editor.pick('A new worktree');
    await button(view, `Named session ${id}`).waitFor();

    rmSync(worktree, { recursive: true });
    await editor.runCommand('Rebind Named Session…');
    await editor.pick(id);
    await editor.pick('A new worktree');
    await expect.poll(() => existsSync(join(worktree, '.git')), SOON).toBe(true);
    await editor.runCommand('Archive Named Session…');
    await editor.pick(id);
    await button(view, `Named session try-${tries}`).waitFor();
  });

  test("the team's set-up is shown before it is written, and can be removed", async () => {
    const hooks = join(sandbox.home, '.codex/hooks.json');
    const parts = [
      ['the instructions', 'AGENTS.md', () => existsSync(join(sandbox.project, 'AGENTS.md'))],
      ['the hooks', 'hook --managed', () => existsSync(hooks) && readFileSync(hooks, 'utf8').includes('PreToolUse')],
    ];
    for (const [part, shown, isInstalled] of parts) {
      for (const verb of ['Install', 'Remove']) {
        await editor.runCommand('Set Up the Team…');
        await editor.pick(`${verb} ${part}`);
        await expect.poll(editor.editorText, SOON).toContain(shown);
        expect(isInstalled()).toBe(verb === 'Remove');
        await editor.pick(new RegExp(`^${verb}$`));
        const report = editor.notification(/Changed \d/);
        await report.waitFor();
        expect(isInstalled()).toBe(verb === 'Install');
        await report.hover();
        await report.getByRole('button', { name: 'Clear Notification' }).click();
        await report.waitFor({ state: 'detached' });
      }
    }
  });

  // Last, since it leaves the ledger long.
  test('the timeline pages, filters and stays live at 100,000 entries', async () => {
    fillLedger(context, 100_000);
    await row('Entry 100000.').waitFor();
    await postNote(context, { by: 'codex', text: 'One more.' });
    await row('One more.').waitFor();
    await button(view, 'Older').dispatchEvent('click');
    await row('Entry 99961.').waitFor();
    expect(await rows().count()).toBe(40);
    expect(await row('Entry 99962.').count()).toBe(0);
    await view.getByLabel('Filter by text').fill('entry 7. ');
    await row('Entry 7.').waitFor();
    expect(await rows().count()).toBe(1);
    await view.getByLabel('Filter by author').selectOption('Codex');
    await view.getByText('Nothing matches.').waitFor();
    await view.getByLabel('Filter by text').fill('');
    await view.getByLabel('Filter by kind').selectOption('Notes');
    await row('One more.').getByRole('button').press('ArrowDown');
    expect(await view.locator(':focus').innerText()).toContain('Entry 100000.');
    expect(await view.locator('*').count()).toBeLessThan(1000);
  });
});
