import { expect, onTestFinished, test } from 'vitest';
import type { Editor } from '../../src/extension/calls';
import { Folder } from '../../src/extension/worker/folder';
import { scene } from '../rig/scene.mjs';

const SOON = { timeout: 20_000 };

test('the editor is shown a limit before it is told to announce it', async () => {
  const s = scene();
  s.git('init');
  let view;
  const shownAtNotice = [];
  const editor = {
    folderChanged: (changed) => void (view = changed),
    limitHit: () => void shownAtNotice.push([view.session?.task, view.session?.limit?.kind]),
    log() {},
  } as unknown as Editor;
  const options = { contextOptions: () => ({ trusted: true }), brief: () => ({}) };
  const folder = new Folder({ dir: s.project, name: 'shop', host: s.host, editor, ...options });
  onTestFinished(() => folder.close());

  s.story().user('Sort the cart.').say('Sorting.').limit();
  await folder.start();
  s.story().user('Add a tax.').say('Adding it.').limit();
  await expect.poll(() => shownAtNotice.length, SOON).toBe(2);
  expect(shownAtNotice).toEqual([
    ['Sort the cart.', 'usage'],
    ['Add a tax.', 'usage'],
  ]);
});
