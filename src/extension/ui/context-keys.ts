import * as vscode from 'vscode';
import { fellThrough } from '../../protocol/dashboard';
import { headlineOf } from '../../protocol/headline';
import type { Folders } from '../folders';

/** Sets `relay.KEY`, for a `when` in package.json. */
export async function setContext(key: string, value: boolean | string | undefined): Promise<void> {
  await vscode.commands.executeCommand('setContext', `relay.${key}`, value);
}

/** Keeps the keys current by which package.json offers a command only when it can do something. */
export function syncContextKeys(folders: Folders): vscode.Disposable {
  // Each is set at least once, since a key outlives a restart of the extension host.
  const known = new Map<string, boolean>();
  return folders.onDidChange(() => {
    const folder = folders.current;
    const keys = {
      handingOff: folder?.chain?.running,
      waiting: folder && headlineOf(folder, Date.now())?.kind === 'waiting',
      fellThrough: folder?.chain && fellThrough(folder.chain),
      inTerminal: folder?.holder?.inTerminal,
      canHandBack: folder?.trip?.returnsTo !== undefined,
      canRedo: folder?.trip?.redoable,
      automatic: folder && folder.automatic.length > 0,
    };
    for (const [key, value = false] of Object.entries(keys)) {
      if (known.get(key) !== value) void setContext(key, value);
      known.set(key, value);
    }
  });
}
