import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import toml from '@iarna/toml';
import { cache } from './paths.mjs';
import { poll } from './poll.mjs';
import { startStory } from './story.mjs';

/** Shorthands that the editor's tests share. */
export function sceneOf(sandbox) {
  return {
    configure: (config) => sandbox.write(join(sandbox.home, '.relay/config.toml'), toml.stringify(config)),
    /** A new Claude Code session in which the user has asked for this. */
    session: (request, cwd = sandbox.project) => startStory(sandbox, { cwd }).user(request).say('Working on it.'),
    /** Newest first. */
    history: async (cwd = sandbox.project) => JSON.parse((await sandbox.relay(['history', '--json'], { cwd })).stdout),
    folder(name) {
      mkdirSync(join(sandbox.root, name));
      return join(sandbox.root, name);
    },
  };
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });

/** Brings the sidebar into view, and gives the frame of its Session view. */
export async function sessionView(window) {
  await window.runCommand('Focus on Session View');
  return window.webview('body[data-view="session"] main');
}

export async function batonView(window) {
  await window.runCommand('Show Baton');
  return viewFrame(window, 'baton');
}

/** A view's own frame, which stays the same as the views around it load or fold. */
export function viewFrame(window, name) {
  const find = async () => {
    for (const frame of window.page.frames()) {
      // A frame that is being replaced cannot be asked.
      if (
        await frame
          .locator(`body[data-view="${name}"] main`)
          .count()
          .catch(() => 0)
      )
        return frame;
    }
  };
  return poll(find, () => `the ${name} view.`);
}

/** For `afterEach`: keeps a picture of a failure, and leaves the window and the `agents` ready for the next test. */
export async function tidyUp(window, { task }, agents = []) {
  // Steps that a failed test left unused would answer the next one's requests.
  for (const { model } of agents) model.dropSteps();
  if (task.result?.state === 'fail') {
    const name = `${task.name.replace(/\W+/g, '-')}-${task.result.retryCount ?? 0}.png`;
    // A toast that has hidden itself may tell the cause.
    await window.page
      .locator('[id="status.notifications"]')
      .click({ timeout: 2000 })
      .catch(() => undefined);
    await window.screenshot(join(cache, 'failures', name));
  }
  await window.page.keyboard.press('Escape');
  await window.runCommand('Clear All Notifications');
  if (await window.page.locator('.terminal-wrapper').count()) await window.runCommand('Kill All Terminals');
}
