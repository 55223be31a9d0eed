import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Monitor } from '../../../src/core/app/monitor';
import { captureNewest } from '../../../src/core/brief/capture';
import { readGitState } from '../../../src/core/brief/git-state';
import { grantConsent } from '../../../src/core/handoff/consent';
import { openProject } from '../../../src/core/system/project';
import { changePolicy } from '../../../src/core/team/rules/policy';
import { idleProject } from '../../rig/autonomy.mjs';
import { poll } from '../../rig/poll.mjs';
import { scene } from '../../rig/scene.mjs';
import { inHours } from '../../rig/story.mjs';

vi.mock('../../../src/core/brief/capture', { spy: true });
vi.mock('../../../src/core/brief/git-state', { spy: true });

const ago = (minutes) => ({ timestamp: new Date(Date.now() - minutes * 60_000).toISOString() });

function windows({ always = false, trusted = true } = {}) {
  const stage = scene();
  const seen = { limits: [], automatic: [], errors: [], states: [] };
  if (always) grantConsent({ host: stage.host, project: openProject(stage.project) }, ['codex']);
  const open = async () => {
    const monitor = new Monitor({
      host: stage.host,
      folder: stage.project,
      role: 'editor',
      contextOptions: () => ({ trusted }),
      onLimit: (capture) => seen.limits.push(capture),
      onAutomatic: (request) => seen.automatic.push(request),
      onError: (error) => seen.errors.push(error),
      onState: (state) => seen.states.push(state),
    });
    stage.onDispose(() => monitor.close());
    await monitor.start();
    return monitor;
  };
  const counts = async () => {
    await sleep(400);
    expect(seen.errors).toEqual([]);
    return { asked: seen.limits.length, automatic: seen.automatic.length };
  };
  return { ...stage, seen, open, counts };
}

test('two windows ask once about a limit, in a folder that did not exist when they opened', async () => {
  const { open, story, seen, counts } = windows();
  await Promise.all([open(), open()]);
  const resetsAt = inHours(2);
  const session = story().user('Work.').say('Ok.').limit(resetsAt);
  await poll(
    () => seen.limits.length,
    () => 'a limit',
  );
  session.limit(resetsAt);
  expect(await counts()).toEqual({ asked: 1, automatic: 0 });
});

test('a limit is seen in a session that is no longer the newest', async () => {
  const { open, story, seen } = windows();
  const [first, second] = [story().user('One.'), story().user('Two.')];
  await open();
  first.limit();
  await sleep(5);
  second.say('Still going.');
  expect(
    (
      await poll(
        () => seen.limits[0],
        () => 'a limit',
      )
    ).session.id,
  ).toBe(first.id);
});

test.each([
  ['a usage limit', (story) => story.limit(), { asked: 0, automatic: 1 }],
  ['a reset five minutes away', (story) => story.limit(inHours(5 / 60)), { asked: 1, automatic: 0 }],
  ['a reset that has passed', (story) => story.limit(inHours(-1)), { asked: 0, automatic: 0 }],
  [
    'a limit from hours ago that still holds',
    (story) => story.limit(inHours(30), ago(300)),
    { asked: 1, automatic: 0 },
  ],
  [
    'billing',
    (story) => story.stop('Credit balance is too low', { error: 'billing_error' }),
    { asked: 0, automatic: 1 },
  ],
  ['a fresh throttle', (story) => story.stop('API Error: Rate limit reached'), { asked: 1, automatic: 0 }],
  [
    'a throttle stuck for three minutes',
    (story) => story.stop('API Error: Rate limit reached', ago(3)),
    { asked: 0, automatic: 1 },
  ],
  [
    'a months-old throttle',
    (story) => story.stop('API Error: Rate limit reached', ago(90_000)),
    { asked: 0, automatic: 0 },
  ],
  [
    'a sign-in error',
    (story) => story.stop('Please run /login', { error: 'authentication_failed' }),
    { asked: 0, automatic: 0 },
  ],
  ['talk of limits', (story) => story.say("You've hit your limit · resets 9pm"), { asked: 0, automatic: 0 }],
])('with "Always", %s is asked about or handed off by the table', async (_name, end, expected) => {
  const { open, story, counts } = windows({ always: true });
  end(story().user('Work.'));
  await open();
  expect(await counts()).toEqual(expected);
});

test('"Always" reaches only the agents that it names, and one session of a shared limit', async () => {
  const { open, story, seen, counts } = windows({ always: true });
  await open();
  const resetsAt = inHours(2);
  story().user('One.').limit(resetsAt);
  await poll(
    () => seen.automatic.length,
    () => 'a handoff',
  );
  story().user('Two.').limit(resetsAt);
  await poll(
    () => seen.limits.length,
    () => 'a question',
  );
  expect(await counts()).toEqual({ asked: 1, automatic: 1 });
  expect(seen.automatic[0]).toMatchObject({ only: ['codex'], secrets: 'redact' });
});

test.each([
  ['the config forbids it', true, '[general]\nauto_handoff = false\n'],
  ['the folder is not trusted', false, ''],
])('"Always" only asks when %s', async (_name, trusted, text) => {
  const { open, story, config, counts } = windows({ always: true, trusted });
  config(text);
  story().user('Work.').limit();
  await open();
  expect(await counts()).toEqual({ asked: 1, automatic: 0 });
});

test('a broken config is reported, and its repair and a change in git are noticed', async () => {
  const { open, story, config, seen, git, write } = windows();
  git('init');
  story().user('Work.');
  config('[general\n');
  const monitor = await open();
  expect(seen.errors[0].code).toBe('bad-config');
  config('');
  await poll(
    () => seen.states.length,
    () => 'a state',
  );
  write('new.ts', '');
  monitor.filesChanged();
  expect((await monitor.current()).capture.git.uncommittedCount).toBe(1);
});

async function piloted(role, options) {
  const stage = await idleProject({ scanner: 'suggest' }, options);
  stage.story().user('Work.').say('Done.');
  const [deeds, states] = [[], []];
  const monitor = new Monitor({
    host: stage.host,
    folder: stage.project,
    role,
    onDeed: ({ title }) => deeds.push(title),
    onState: (state) => states.push(state),
    onError: expect.unreachable,
  });
  stage.onDispose(() => monitor.close());
  const untilDeed = () =>
    poll(
      () => deeds[0],
      () => 'a find',
    );
  return { ...stage, monitor, states, untilDeed };
}

test('a pass of autonomy uses the session and git state that the monitor has read', async () => {
  const { monitor, states, untilDeed } = await piloted('editor');
  vi.clearAllMocks();
  await monitor.start();
  await untilDeed();
  await monitor.current();
  expect(captureNewest).toHaveBeenCalledTimes(states.length);
  expect(readGitState).toHaveBeenCalledTimes(new Set(states.map(({ capture }) => capture.git)).size);
});

test('under a watcher, which is told of no edit, a pass still finds one', async () => {
  const { monitor, context, write, untilDeed } = await piloted('watch', { failure: false });
  await changePolicy(context, { autonomy: false });
  await monitor.start();
  await monitor.current();
  await monitor.current();
  write('cart.js', 'export const total = 1;\n');
  await changePolicy(context, { autonomy: true });
  expect(await untilDeed()).toContain('1 change');
});
