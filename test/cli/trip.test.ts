import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openContext } from '../../src/core/brief/context';
import { reviewTrip } from '../../src/core/handoff/trip/hand-back';
import { isRunning } from '../../src/core/system/processes';
import { poll } from '../rig/poll.mjs';
import { scene } from '../rig/scene.mjs';
import { fakeAnthropicKey } from '../rig/secrets.mjs';
import { inHours } from '../rig/story.mjs';

const CONTINUATION = 'Your claude.ai usage limit has reset. Continue the task you were working on.';

function trip() {
  const stage = scene();
  stage.git('init');
  stage.standInCodex('begin reply stay');
  const home = stage.story().user('Build the cart.').say('On it.').limit();
  const submit = async (prompt, session = home) => {
    const payload = {
      hook_event_name: 'UserPromptSubmit',
      session_id: session.id,
      transcript_path: session.file,
      cwd: stage.project,
      prompt,
    };
    const { exitCode, stdout, stderr } = await stage.relay(['hook'], { input: JSON.stringify(payload) });
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
    const answer = JSON.parse(stdout || '{}');
    return { ...answer, note: answer.hookSpecificOutput?.additionalContext };
  };
  async function leave() {
    const count = stage.launches().length;
    const { output } = stage.background(['handoff', '--to', 'codex', '--session', home.id]);
    await poll(() => output().includes('picked up'), output);
    const { pid, rollout } = stage.launches()[count];
    const event = (payload) =>
      appendFileSync(rollout, `${JSON.stringify({ timestamp: new Date(), type: 'event_msg', payload })}\n`);
    return {
      pid,
      event,
      told: (message) => event({ type: 'user_message', message }),
      finish(message = 'Finished.') {
        event({ type: 'agent_message', message });
        event({ type: 'task_complete', last_agent_message: message });
      },
    };
  }
  return { ...stage, home, submit, leave };
}

test.each([
  CONTINUATION,
  '<task-notification>\n<status>completed</status></task-notification>',
  '<cross-session-message from="uds:/a">\nHello\n</cross-session-message>',
])('while the holder is at work, %j is blocked in every session', async (prompt) => {
  const { leave, submit, story } = trip();
  expect(await submit(prompt)).toEqual({});
  await leave();
  const blocked = { decision: 'block', reason: expect.stringMatching(/Codex is at work.*relay resume --hand-back/) };
  expect(await submit(prompt)).toEqual(blocked);
  expect(await submit(prompt, story().user('Other.'))).toEqual(blocked);
});

test("a peer's plain message is told from a typed one by the queue", async () => {
  const { leave, submit, home } = trip();
  await leave();
  home.raw({ type: 'queue-operation', operation: 'enqueue', content: 'Please rebase.' });
  expect((await submit('Please rebase.')).decision).toBe('block');
  expect((await submit('What now?')).decision).toBeUndefined();
});

test('a typed prompt gets the note so far and a warning, and the last note only the rest, once', async () => {
  const { leave, submit, write, git, json } = trip();
  const codex = await leave();
  codex.told(`Never log card numbers. The key is ${fakeAnthropicKey()}`);
  write('first.js', 'one\n');
  const early = await submit('How is it going?');
  expect(early.systemMessage).toContain('Codex is still at work');
  expect(early.note).toMatch(
    /still at work[^]*Never log card numbers\. The key is \[REDACTED:[^]*first\.js \(added, \+1 -0\)/,
  );
  expect((await submit(CONTINUATION)).decision).toBe('block');

  codex.told('Round half up.');
  write('second.js', 'two\n');
  git('add', 'second.js');
  git('commit', '-m', 'Add rounding');
  codex.finish('Rounding is in.');
  const notes = (await Promise.all([submit(CONTINUATION), submit(CONTINUATION)])).flatMap(({ note }) => note ?? []);
  expect(notes).toEqual([
    expect.stringMatching(/Round half up\.[^]*Rounding is in\.[^]*second\.js[^]*Add rounding[^]*yours again/),
  ]);
  expect(notes[0]).not.toMatch(/card numbers|first\.js|Build the cart|relay attempt/);
  expect(await submit('Thanks.')).toEqual({});
  expect(await json('resume')).toMatchObject({
    holder: null,
    note: expect.stringMatching(/card numbers[^]*Round half up/),
  });
});

test("a second trip carries only what is new, and its brief keeps the first trip's rules", async () => {
  const { leave, submit, write, home, launches } = trip();
  const first = await leave();
  first.told('Never log card numbers.');
  write('first.js', '1');
  first.finish();
  await submit('continue');
  write('by-claude.js', '1');
  home.user('continue').say('Back at it.').limit(inHours(7));
  const second = await leave();
  expect(launches()[1].brief).toContain('Never log card numbers.');
  write('second.js', '2');
  second.finish();
  const { note } = await submit('continue');
  expect(note).toContain('second.js');
  expect(note).not.toMatch(/first\.js|by-claude|card numbers/);
});

test('a dead holder holds nothing, even if its process id is in use again', async () => {
  const { leave, submit, state, read, write } = trip();
  const codex = await leave();
  const ledger = state('projects', readdirSync(state('projects'))[0], 'ledger/000001.jsonl');
  const entries = read(ledger);
  write(ledger, entries.replace(/"at":"[^"]+"/g, `"at":"${new Date(Date.now() - 120_000).toISOString()}"`));
  expect((await submit(CONTINUATION)).note).toContain('yours again');

  write(ledger, entries);
  expect((await submit(CONTINUATION)).decision).toBe('block');
  process.kill(codex.pid, 'SIGKILL');
  expect((await submit(CONTINUATION)).note).toContain('yours again');
});

test('a plugin holds from its launch to its exit', async () => {
  const { state, write, script, background, submit, home, read } = trip();
  write(state('plugins/slow/plugin.toml'), '[plugin]\nname = "slow"\ncommand = "./run.sh"\n');
  script(
    state('plugins/slow/run.sh'),
    '#!/bin/sh\necho started\nuntil [ -f "$HOME/go" ]; do sleep 0.1; done\necho 1 > made.txt\n',
  );
  const { child } = background(['handoff', '--to', 'slow']);
  await new Promise((resolve) => child.stdout.once('data', resolve));
  expect((await submit(CONTINUATION)).decision).toBe('block');
  write(state('../go'), '');
  await child;
  expect((await submit(CONTINUATION)).note).toContain('made.txt (added');
  expect(read(home.file)).not.toContain('made.txt');
});

test('the note stays within the limit of a hook, and says what it left out', async () => {
  const { leave, submit, write } = trip();
  const codex = await leave();
  for (let index = 0; index < 400; index++) write(`src/a-rather-long-folder-name/file-${index}.js`, '1');
  for (let index = 0; index < 60; index++) codex.told(`Rule ${index}: never ${'internationalization '.repeat(40)}`);
  codex.finish();
  const { note } = await submit('continue');
  expect(note.length).toBeLessThanOrEqual(10_000);
  expect(note).toMatch(/Rule \d+[^]*file-0\.js[^]*left out to fit[^]*## Carry on/);
});

test('a holder at work stops a handoff, an undo and a hand-back, until the user says to end it', async () => {
  const { leave, relay, plugin, home } = trip();
  const received = plugin('spare');
  const codex = await leave();
  const again = ['handoff', '--to', 'spare', '--session', home.id];
  for (const args of [again, ['undo', '--yes'], ['replay'], ['resume', '--hand-back']]) {
    expect(await relay(args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Codex is still at work') });
  }
  expect([isRunning(codex.pid), received()]).toEqual([true, []]);
  await relay([...again, '--yes']);
  expect([isRunning(codex.pid), received().length]).toEqual([false, 1]);
});

test('status tells of a trip until the work is back, and a hand-back of a limit that still holds', async () => {
  const { leave, relay, home, submit } = trip();
  const status = async (...args) => (await relay(['status', ...args])).stdout;
  expect(await status()).toContain('Run "relay handoff"');
  const codex = await leave();
  for (const text of [await status(), await status('--session', home.id)]) {
    expect(text).toMatch(/Handed off +From Claude Code to Codex[^]*--hand-back/);
    expect(text).not.toContain('Run "relay handoff"');
  }
  expect((await relay(['resume', '--hand-back'])).stderr).toContain("Claude Code's limit lasts until");
  codex.finish();
  await submit('continue');
  expect(await status()).not.toContain('Handed off');
});

test('an open session with no inbox is never resumed, and keeps its claim to the note', async () => {
  const { leave, relay, write, home, submit, script, bin, state } = trip();
  script(join(bin, 'claude'), '#!/bin/sh\nexit 9\n');
  write(state(`../.claude/sessions/${process.pid}.json`), JSON.stringify({ sessionId: home.id, status: 'idle' }));
  (await leave()).finish('All done.');
  const { exitCode, stdout } = await relay(['resume', '--hand-back', '--json']);
  expect([exitCode, JSON.parse(stdout)]).toEqual([1, { outcome: 'waiting', arrived: false }]);
  expect((await submit('continue')).note).toContain('All done.');
});

test("once the work is back, undo spares the home agent's own files", async () => {
  const { leave, submit, write, json } = trip();
  const codex = await leave();
  write('by-codex.js', '1');
  write('by-both.js', '1');
  codex.finish();
  await submit('continue');
  write('by-claude.js', '1');
  write('by-both.js', '2');
  expect((await json('resume')).note).not.toContain('by-claude');
  expect((await json('undo', '--yes')).files).toMatchObject([{ path: 'by-codex.js' }]);
});

test('the hand-back is offered once at the reset, and once more when the holder finishes', async () => {
  const { leave, home, background, write, submit, json } = trip();
  home
    .user('continue')
    .say('Ok.')
    .limit(inHours(4 / 3600));
  const codex = await leave();
  const watchers = [1, 2].map(() => background(['watch', '--interval', '600']));
  const offers = () => watchers.flatMap(({ output }) => output().match(/free again, and Codex [\w ]+/g) ?? []);
  await poll(() => offers().length === 1, offers);
  write('total.js', '1');
  codex.finish();
  await poll(() => offers().length === 2, offers);
  await submit('continue');
  write('later.js', '1');
  expect(offers().toSorted()).toEqual(['free again, and Codex has finished', 'free again, and Codex is still at work']);
  expect((await json('resume')).timeline).toMatchObject([
    { label: 'Claude Code' },
    { label: 'Codex', arrival: 'Claude Code hit its usage limit', changes: [{ path: 'total.js' }] },
    { label: 'Claude Code', arrival: 'Handed back' },
  ]);
});

test('a broken config does not lift the hold', async () => {
  const { leave, submit, config } = trip();
  await leave();
  config('[general');
  expect((await submit(CONTINUATION)).decision).toBe('block');
});

test('what a script changed before it failed is in the note', async () => {
  const { plugin, script, state, relay, submit } = trip();
  plugin('clumsy');
  script(state('plugins/clumsy/run.sh'), '#!/bin/sh\necho 1 > half.txt\nexit 1\n');
  await relay(['handoff', '--to', 'clumsy', '--no-chain']);
  expect((await submit(CONTINUATION)).note).toContain('half.txt');
});

test('in an untrusted folder the note says that it lacks what only git knows', async () => {
  const { leave, write, host, project } = trip();
  const codex = await leave();
  write('generated.js', 'one\n');
  codex.finish();
  const note = async (trusted) => (await reviewTrip(await openContext(host, project, { trusted }))).note;
  expect(await note(false)).toMatch(/runs no git until the user trusts this folder.*may miss changed files/);
  expect(await note(true)).toContain('generated.js');
  expect(await note(true)).not.toContain('may miss');
});
