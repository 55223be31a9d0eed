import * as vscode from 'vscode';
import type { ViewName } from '../../protocol/messages';
import { setContext } from './context-keys';

/**
 * VS Code 1.99 gives each webview a service worker of its own, all under one scope. Of those that open together, one's
 * worker can be replaced before it has answered, and that frame then waits for ever. 1.114 shares one worker.
 */
const MAY_STAY_BLANK = Number(vscode.version.split('.')[1]) < 114;
const PATIENCE_MS = 2500;
const MOST_TRIES = 4;

const awaited = new Set<ViewName>();
let tries = 0;
let timer: NodeJS.Timeout | undefined;

/** A page that is awaited for too long is opened again, one at a time so that they do not collide anew. */
export function awaitPage(name: ViewName, isAwaited: boolean): void {
  if (isAwaited) awaited.add(name);
  else awaited.delete(name);
  clearTimeout(timer);
  const [blank] = awaited;
  // The patience grows, since a slow connection looks the same.
  if (MAY_STAY_BLANK && blank && tries < MOST_TRIES)
    timer = setTimeout(() => void reopen(blank), PATIENCE_MS * 2 ** tries);
}

export function pageLoaded(name: ViewName): void {
  tries = 0;
  awaitPage(name, false);
}

/** New HTML would go to the frame that is stuck. Only a view that was taken away, by its `when`, gets a new one. */
async function reopen(name: ViewName): Promise<void> {
  tries++;
  for (const value of [name, undefined]) await setContext('reopening', value);
}
