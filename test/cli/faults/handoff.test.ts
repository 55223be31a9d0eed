import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Supervisor } from '../../../src/core/app/supervisor';
import { captureSession, namedSession } from '../../../src/core/brief/capture';
import { openContext } from '../../../src/core/brief/context';
import { holderOf } from '../../../src/core/handoff/trip/holder';
import { isRunning } from '../../../src/core/system/processes';
import { atWrites, relayWithFault } from '../../rig/faults.mjs';
import { poll } from '../../rig/poll.mjs';
import { scene } from '../../rig/scene.mjs';

vi.setConfig({ testTimeout: 300_000 });

const SEND = ['handoff', '--to', 'spare', '--no-chain'];

function limited() {
  const s = scene();
  s.git('init');
  s.write('cart.js', 'one\n');
  return { ...s, received: s.plugin('spare'), session: s.story().user('Build the cart.').say('On it.').limit() };
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile());

test.each([
  ['kill', 3],
  ['ENOSPC', 2],
])('after %s in a handoff, history is true and the next one works', async (kind, samples) => {
  const s = limited();
  await s.json(...SEND);
  const [earlier] = await s.json('history');
  await atWrites(s, { kind, samples, args: SEND }, async ({ exitCode, stderr }) => {
    if (exitCode === 1) expect(stderr).toContain('the disk is full');
    const history = await s.json('history');
    expect(history.at(-1)).toEqual(earlier);
    const successes = history.filter(({ success }) => success).length;
    expect(successes).toBeLessThanOrEqual(s.received().length);
    if (exitCode === 0) expect(successes).toBe(2);
    await s.json(...SEND, '--yes');
    expect(s.received().at(-1)).toContain('Build the cart.');
  });
});

test('after a kill in an undo, the work is still there or can be had back', async () => {
  const s = limited();
  await s.json(...SEND);
  s.write('cart.js', 'two\n');
  s.write('tax.js', 'new\n');
  await atWrites(s, { kind: 'kill', samples: 2, args: ['undo', '--yes'] }, async () => {
    const refs = s.git('for-each-ref', '--format=%(refname)', 'refs/relay').split('\n');
    const isKept = refs.some((ref) => s.git('ls-tree', '--name-only', ref).includes('tax.js'));
    expect(isKept || existsSync(join(s.project, 'tax.js'))).toBe(true);
    expect((await s.relay(['undo', '--yes'])).exitCode).toBe(0);
    expect(s.read(join(s.project, 'cart.js'))).toBe('one\n');
  });
});

test('after a kill in the hook that brings the work back, the note is given again', async () => {
  const s = limited();
  await s.json(...SEND);
  s.write('tax.js', 'new\n');
  const { id, file } = s.session;
  const payload = { hook_event_name: 'UserPromptSubmit', session_id: id, transcript_path: file, prompt: 'Go on' };
  const options = { input: JSON.stringify(payload) };
  await atWrites(s, { kind: 'kill', samples: 2, args: ['hook'], options }, async ({ stdout }) => {
    expect(stdout + (await s.relay(['hook'], options)).stdout).toContain('tax.js');
  });
});

test.each(['kill', 'ENOSPC'])('after %s in set-up, a removal gives the settings back', async (kind) => {
  const s = scene();
  s.script(join(s.bin, 'claude'), '#!/bin/sh\necho 1.0.0\n');
  const text = '{\n  "statusLine": { "type": "command", "command": "echo mine" }\n}\n';
  const settings = s.write(join(s.home, '.claude/settings.json'), text);
  await atWrites(s, { kind, samples: 2, args: ['setup', '--yes'] }, async ({ exitCode, stderr }) => {
    if (exitCode === 1) expect(stderr).toContain('the disk is full');
    await s.json('setup', '--yes');
    await s.json('setup', 'remove', '--yes');
    expect(filesIn(s.home).filter((file) => file.includes('.claude'))).toEqual([settings]);
    expect(s.read(settings)).toBe(text);
  });
});

test('in a read-only home all can be read, and a handoff names the cause and sends nothing', async () => {
  const s = limited();
  for (const args of [['handoff', '--dry-run'], ['status'], ['sessions']]) {
    expect((await relayWithFault(s, 'EROFS', 1, args)).stdout).toContain('Build the cart.');
  }
  for (const [kind, cause] of [
    ['EROFS', 'the file system is read-only'],
    ['EACCES', 'permission is denied'],
  ]) {
    expect((await relayWithFault(s, kind, 1, SEND)).stderr).toMatch(
      new RegExp(`Cannot write ${s.state()}.*: ${cause}`),
    );
  }
  expect(s.received()).toEqual([]);
});

test('a cache and a stats index that are damaged or gone change no result', async () => {
  const s = limited();
  await s.json(...SEND);
  const results = () => Promise.all([s.brief(), s.json('stats')]);
  const expected = await results();
  const index = s.state('stats.db');
  // The first page is left, so the index opens and fails only when it is read.
  s.write(index, Buffer.from(readFileSync(index)).fill(7, 4096));
  for (const file of filesIn(s.state('cache'))) truncateSync(file, statSync(file).size >> 1);
  expect(await results()).toEqual(expected);
  for (const path of [index, s.state('cache')]) rmSync(path, { recursive: true });
  expect(await results()).toEqual(expected);
});

test('without git, a handoff goes on and says what it lacks', async () => {
  const s = limited();
  rmSync(join(s.bin, 'git'));
  expect(await s.relay(SEND)).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/No checkpoint.*not installed/),
  });
  expect((await s.relay(['diff'])).stderr).toContain('not installed');
});

describe('when a chain dies', () => {
  test('before any agent has the work, another watcher takes over', async () => {
    const s = limited();
    s.config('[general]\npriority = ["spare"]\n');
    appendFileSync(s.state('plugins/spare/plugin.toml'), 'check = "./check.sh"\n');
    s.script(s.state('plugins/spare/check.sh'), '#!/bin/sh\n[ -e ~/died ] || { touch ~/died; kill -9 $PPID; }\n');
    for (let count = 0; count < 3; count++) s.background(['watch', '--cooldown', '0', '--interval', '1']);
    await poll(
      async () => (await s.json('history')).some(({ success }) => success),
      () => 'a handoff',
    );
    expect([existsSync(join(s.home, 'died')), s.received().length]).toEqual([true, 1]);
  });

  test('in mid-launch, no second agent is started, and the first is found once it replies', async () => {
    const s = limited();
    s.config('[general]\npriority = ["codex"]\n');
    s.standInCodex('begin reply');
    // It opens the window, and Relay dies before it hears so.
    const window = 'while [ "$1" != -- ]; do shift; done; shift; kill -9 $PPID; "$@" >/dev/null 2>&1';
    s.script(join(s.bin, 'tmux'), `#!/bin/sh\n[ "$1" = new-window ] || exit 0\n${window}\n`);
    expect((await s.relay(['watch'])).signal).toBe('SIGKILL');

    const context = await openContext(s.host, s.project);
    const next = new Supervisor({ role: 'watch', onAutomatic: expect.unreachable, onError: expect.unreachable });
    s.onDispose(() => next.close());
    next.review(context, [await captureSession(context, namedSession(s.host, { session: s.session.id }))], false);
    expect(next.pending).toBe(false);
    await poll(
      () => s.launches().some(({ rollout }) => s.read(rollout).includes('Carrying on.')),
      () => 'the reply',
    );
    expect((await s.relay([...SEND, '--session', s.session.id])).stderr).toContain('Codex is still at work');
    expect([s.launches().length, s.received()]).toEqual([1, []]);
    expect(await s.json('history')).toMatchObject([{ success: true }]);
  });

  /** Relay dies as it asks for the window, in which `window` is then run. Resolves to a context a minute later. */
  async function killedAtLaunch(s, window) {
    s.config('[general]\npriority = ["codex"]\n');
    const die = `[ -e ~/died ] || { touch ~/died; kill -9 $PPID; ${window}; exit; }`;
    const open = 'while [ "$1" != -- ]; do shift; done; shift; open() { "$@" >/dev/null 2>&1 & echo $!; }';
    s.script(join(s.bin, 'tmux'), `#!/bin/sh\n[ "$1" = new-window ] || exit 0\n${open}\n${die}\nopen "$@"\n`);
    expect((await s.relay(['watch'])).signal).toBe('SIGKILL');
    const context = await openContext(s.host, s.project);
    expect(await holderOf(context)).toMatchObject({ atWork: true });
    return { ...context, host: { ...context.host, now: () => new Date(Date.now() + 60_000) } };
  }

  test('with the hold taken and nothing launched, the hold ends and a watcher carries on', async () => {
    const s = limited();
    s.standInCodex('begin reply');
    expect(await holderOf(await killedAtLaunch(s, ':'))).toBeUndefined();
    const prompt = { hook_event_name: 'UserPromptSubmit', session_id: s.session.id, prompt: 'Go on' };
    expect((await s.relay(['hook'], { input: JSON.stringify(prompt) })).stdout).toBe('');
    const { output } = s.background(['watch', '--cooldown', '0']);
    await poll(async () => (await s.json('history'))[0].success, output);
    expect([s.launches().length, (await s.json('history'))[1].state]).toEqual([1, 'failed']);
  });

  test('with an agent launched that has not replied, the hold lasts as long as that agent', async () => {
    const s = limited();
    s.standInCodex('stay');
    const later = await killedAtLaunch(s, 'open "$@"');
    const { pid } = await poll(
      () => s.launches()[0],
      () => 'the launch',
    );
    expect(await holderOf(later)).toMatchObject({ atWork: true });
    process.kill(pid);
    await expect.poll(() => holderOf(later), { timeout: 20_000 }).toBeUndefined();
  });

  test('after the launch, the pick-up is found later, and the work can come back', async () => {
    const s = limited();
    s.standInCodex('begin stay');
    const { child, output } = s.background(['handoff', '--to', 'codex']);
    await poll(async () => (await s.json('history'))[0]?.state === 'launched' && s.launches().length, output);
    const [{ pid, rollout }] = s.launches();
    s.onDispose(() => process.kill(pid));
    child.kill('SIGKILL');
    await poll(() => !isRunning(child.pid), output);
    for (const payload of [{ type: 'agent_message', message: 'Tax is in.' }, { type: 'task_complete' }]) {
      appendFileSync(rollout, `${JSON.stringify({ timestamp: new Date(), type: 'event_msg', payload })}\n`);
    }
    expect(await s.json('resume')).toMatchObject({
      holder: { at_work: false },
      note: expect.stringContaining('Tax is in.'),
    });
    expect(await s.json('history')).toMatchObject([{ success: true }]);
  });
});
