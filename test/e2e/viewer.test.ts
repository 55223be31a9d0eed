import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openContext } from '../../src/core/brief/context';
import { readEntries } from '../../src/core/ledger/ledger';
import { runPass } from '../../src/core/team/autonomy/scanner';
import { ledgerOf } from '../../src/core/team/place';
import { policyPath } from '../../src/core/team/rules/policy';
import { postMessage } from '../../src/core/team/mail/post';
import { record } from '../../src/core/team/record';
import { accessibilityFaults } from '../rig/accessibility.mjs';
import { FAILED_CHECK, idleProject } from '../rig/autonomy.mjs';
import { button } from '../rig/editor-scene.mjs';
import { repository } from '../rig/paths.mjs';
import { poll } from '../rig/poll.mjs';
import { scene } from '../rig/scene.mjs';
import { fakeAnthropicKey } from '../rig/secrets.mjs';
import { inHours } from '../rig/story.mjs';
import { tellTeamStory } from '../rig/team-story';
import { missing, toolPath } from '../rig/tools.mjs';

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

async function viewer(stage = scene()) {
  const context = await openContext(stage.host, stage.project);
  await tellTeamStory(context);
  const { child } = stage.background(['viewer']);
  const [line] = await once(child.stdout, 'data');
  const url = new URL(String(line).trim());
  const token = url.searchParams.get('token');
  /** node:http, since fetch does not let a caller choose Host or Origin. */
  const get = async (path, headers = {}, method = 'GET') => {
    const [response] = await once(request(new URL(path, url), { method, headers }).end(), 'response');
    return { status: response.statusCode, headers: response.headers, text: (await response.toArray()).join('') };
  };
  const entries = () => readEntries(ledgerOf(context)).length;
  return { ...stage, context, child, url, token, get, entries, bearer: { authorization: `Bearer ${token}` } };
}

test('the viewer admits only its token, at its own host, from its own origin', async () => {
  const { url, token, get, bearer, entries, relay } = await viewer();
  expect(url.hostname).toBe('127.0.0.1');
  const { status, headers } = await get(url);
  expect(status).toBe(303);
  expect(headers['set-cookie'][0]).toMatch(/; HttpOnly; SameSite=Strict$/);
  expect(headers['set-cookie'][0] + headers.location).not.toContain(token);
  const cookie = headers['set-cookie'][0].split(';')[0];
  const at = (name) => headers.location.replace(/team$/, name);
  const before = entries();

  const page = await get(at('team'), { cookie });
  expect(page.status).toBe(200);
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
  for (const path of ['/', '/?token=', `/?token=${token}x`, `/metrics?token=${token}`, at('team'), at('timeline')]) {
    expect([path, (await get(path)).status]).toEqual([path, 401]);
  }
  expect((await get(at('team'), { cookie: `${cookie}x` })).status).toBe(401);
  expect((await get(url, { host: `shop.example:${url.port}` })).status).toBe(403);
  expect((await get(at('history'), { origin: url.origin }, 'DELETE')).status).toBe(401);
  for (const origin of [undefined, 'null', 'http://127.0.0.1:1']) {
    expect((await get(at('history'), { cookie, ...(origin && { origin }) }, 'DELETE')).status).toBe(403);
  }
  for (const [method, name] of [
    ['GET', 'send?to=codex&text=Go'],
    ['POST', 'send?to=codex&text=Go'],
    ['POST', 'history'],
    ['GET', '..%2Fcli.cjs'],
  ]) {
    expect((await get(at(name), { cookie, origin: url.origin }, method)).status).toBe(404);
  }
  expect(entries()).toBe(before);

  const metrics = await get('/metrics', bearer);
  expect(metrics.text).toContain('# TYPE relay_entries_total counter\n');
  expect(metrics.text).toContain('relay_entries_total{session="default",type="task"} 2\n');
  expect(metrics.text).toContain('relay_worker_tokens_today{session="default",purpose="review"} 18400\n');
  expect(await relay(['viewer', '--port', url.port])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('it is in use'),
  });
});

describe.skipIf(missing('chromium'))('the viewer in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: toolPath('chromium'), args: ['--disable-gpu'] });
  });
  afterAll(() => browser.close());

  async function open(url) {
    const page = await (await browser.newContext()).newPage();
    onTestFinished(() => page.context().close());
    await page.goto(String(url));
    return page;
  }

  test('shows each view live, keeps markup as text, and clears history into an archive', async () => {
    const { url, context, story, entries, write, child, read } = await viewer();
    const page = await open(url.origin);
    await page.getByText('Open the whole address').waitFor();
    await page.goto(url.href);
    await page.getByText('Codex proposes to finish').waitFor();
    expect(await faultsInBothSchemes(page)).toEqual([]);
    expect(page.url()).not.toContain('token');
    expect(await page.evaluate(() => document.cookie)).toBe('');
    expect(await page.locator('textarea, vscode-button').count()).toBe(0);

    await postMessage(context, { by: 'codex', to: 'claude', text: MARKUP });
    const [whole] = await Promise.all([page.context().waitForEvent('page'), page.getByText(MARKUP).click()]);
    await whole.getByText(MARKUP).waitFor();
    for (const each of [page, whole]) expect(await each.locator('img, b').count()).toBe(0);
    await whole.close();

    await page.getByRole('tab', { name: 'Policy' }).click();
    await page.getByText('Autonomy', { exact: true }).waitFor();
    expect(await page.getByRole('tabpanel').locator('button, input, select').count()).toBe(0);

    const before = entries();
    await button(page, 'Clear history…').click();
    await page.getByText(/This moves \d+ entries/).waitFor();
    expect(entries()).toBe(before);
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Archive and clear').click();
    const archive = /to (\S+)$/.exec(await page.getByText(/Moved \d+ entries/).innerText())[1];
    expect(read(join(archive, readdirSync(archive)[0]))).toContain('We round once');
    await button(page, 'Close').click();
    await page.getByRole('tab', { name: 'Timeline' }).click();
    await page.getByRole('tabpanel').getByText('Document the discount codes').waitFor();
    expect(await page.getByText('We round once').count()).toBe(0);

    write(policyPath(context), '{');
    await page.getByRole('alert').getByText('policy.json').waitFor();

    await page.getByRole('link', { name: 'stats' }).click();
    await page.getByText('No handoffs yet').waitFor();
    await page.getByRole('link', { name: 'baton' }).click();
    await page.getByText('A baton carries').waitFor();
    await page.getByRole('link', { name: 'session' }).click();
    await page.getByText('No agent has worked').waitFor();
    story().user('Add gift cards').say('On it.');
    await page.getByText('Add gift cards').first().waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await page.locator('main :is(vscode-button, button:enabled)').count()).toBe(0);

    child.kill('SIGINT');
    expect((await child).exitCode).toBe(0);
    await page.getByText('The viewer has stopped').waitFor();
  });

  async function faultsInBothSchemes(page) {
    const light = await accessibilityFaults(page);
    await page.emulateMedia({ colorScheme: 'dark' });
    return [...light, ...(await accessibilityFaults(page))];
  }

  test('follows the quota and a trip, from the limit to the return', async () => {
    const { url, story, git, write, state, home, relay, standInCodex, script, bin } = await viewer();
    git('init');
    const page = await open(url);
    const section = (name) => page.getByRole('group', { name, exact: true });
    await page.getByRole('link', { name: 'session' }).click();
    story().user('Round the prices.').say('On it.').limit();
    await page.getByText('relay handoff').waitFor();
    expect(await section('Trip').or(section('Quota')).count()).toBe(0);

    const windows = [{ minutes: 300, usedPercent: 95.5, resetsAt: inHours(2) }];
    write(state('quota/claude.json'), JSON.stringify({ v: 1, at: Date.now(), windows }));
    standInCodex('begin reply finishOnCue stay');
    const handoff = relay(['handoff', '--to', 'codex', '--yes']);
    onTestFinished(() => void handoff.kill());
    await page.getByText('Codex has the work').waitFor();
    await section('Quota').getByText('95% used').waitFor();
    expect(await section('Trip').getByRole('listitem').allInnerTexts()).toEqual([
      expect.stringMatching(/^Claude Code\s+until /),
      expect.stringMatching(/^Codex\s+since [^]*Claude Code hit its usage limit$/),
    ]);
    expect(await page.locator('main :is(vscode-button, button:enabled)').count()).toBe(0);
    expect(await faultsInBothSchemes(page)).toEqual([]);

    const fill = () => page.locator('[role="meter"] > *').evaluate((bar) => getComputedStyle(bar).backgroundColor);
    const unforced = await fill();
    await page.emulateMedia({ forcedColors: 'active' });
    expect(await fill()).toBe(unforced);

    write(join(home, 'cue'), '');
    await page.getByText('Codex has finished').waitFor();
    script(join(bin, 'claude'), `#!/bin/sh\nexec node '${join(repository, 'test/rig/stand-in-claude.cjs')}' "$@"\n`);
    // Without this folder Relay asks `ps`, and takes another test's Claude for this session's.
    mkdirSync(join(home, '.claude/sessions'), { recursive: true });
    const back = relay(['resume', '--hand-back', '--close']);
    onTestFinished(() => void back.kill());
    await section('Trip').getByText('Handed back').waitFor();
  });

  test("shows a worktree's waiting patch as redacted text, and runs no git", async () => {
    const stage = scene();
    const main = join(stage.root, 'main');
    stage.git('init', main);
    stage.git('-C', main, 'commit', '--allow-empty', '-m', 'Begin');
    stage.git('-C', main, 'worktree', 'add', stage.project);
    const project = await idleProject({ act: true, act_budget_usd: 1 }, { stage, failure: false });
    const key = fakeAnthropicKey();
    await record(project.context, { ...FAILED_CHECK, title: `${MARKUP} ${key}` });
    project.standInWorker(`echo '${MARKUP} ${key}' >> cart.js`);
    await runPass(project.context);
    const [{ id }] = await stage.json('team', 'patch');
    const ranGit = join(stage.home, 'ran-git');
    rmSync(join(stage.bin, 'git'));
    stage.script(join(stage.bin, 'git'), `#!/bin/sh\ntouch '${ranGit}'\n`);

    const page = await open((await viewer(stage)).url);
    const card = page.getByRole('region', { name: 'Patch' });
    await card.getByText(MARKUP).waitFor();
    await card.getByText(`relay team patch apply ${id}`).waitFor();
    expect(await card.getByRole('button').allInnerTexts()).toEqual(['Read the patch']);
    expect(await faultsInBothSchemes(page)).toEqual([]);
    const [text] = await Promise.all([page.context().waitForEvent('page'), button(card, 'Read the patch').click()]);
    await text.getByText(`+${MARKUP} [REDACTED`).waitFor();
    for (const each of [page, text]) {
      expect(await each.locator('img, b').count()).toBe(0);
      expect(await each.content()).not.toContain(key);
    }
    expect(existsSync(ranGit)).toBe(false);

    await stage.json('team', 'patch', 'discard');
    await card.waitFor({ state: 'detached' });
    expect((await text.reload()).status()).toBe(400);
    await text.getByText(`No patch "${id}" is waiting`).waitFor();
  });

  test('a page on another port can neither read, clear, frame nor get the cookie', async () => {
    const { url, entries } = await viewer();
    const cookies = [];
    const other = createServer(({ headers }, response) => {
      cookies.push(headers.cookie);
      response.setHeader('Content-Type', 'text/html').end('<p>Another site');
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void other.close());
    await once(other, 'listening');
    const page = await open(url);
    await page.getByText('Codex proposes to finish').waitFor();
    const [home, before] = [page.url(), entries()];

    await page.goto(`http://127.0.0.1:${other.address().port}/`);
    const outcomes = await page.evaluate(async (home) => {
      const attempt = (path, options) =>
        fetch(new URL(path, home), { credentials: 'include', ...options }).then(
          () => 'answered',
          () => 'refused',
        );
      document.body.append(Object.assign(document.createElement('iframe'), { src: home }));
      return Promise.all([
        attempt('timeline'),
        attempt('timeline', { mode: 'no-cors' }),
        attempt('history', { method: 'DELETE' }),
      ]);
    }, home);
    expect(outcomes).toEqual(['refused', 'refused', 'refused']);
    await poll(
      () => page.frames()[1]?.url().startsWith('chrome-error:'),
      () => 'the frame to be refused.',
    );
    const [response] = await Promise.all([
      page.waitForResponse(home),
      page.evaluate((home) => void location.assign(home), home),
    ]);
    expect(response.status()).toBe(403);
    expect(new Set(cookies)).toEqual(new Set([undefined]));
    expect(entries()).toBe(before);
  });
});
