import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { Change } from '../../core/handoff/checkpoint/changes';
import { capped, oneLine, plural } from '../../core/system/text';
import { clock } from '../../protocol/time';
import { parseChangeKey } from '../../protocol/trip';
import type { Services } from '../services';
import { ask, confirmQuietly, notify } from '../ui/messages';
import type { ChangeSet, UndoDirection } from './calls';
import { inCheckpoint } from './documents';

const FILES_NAMED = 10;

/** `key` names a leg of the trip, or one file of it. Without it, all since the newest handoff is shown. */
export async function showChanges({ core }: Services, dir: string, key?: string): Promise<void> {
  const { handoff, path } = key === undefined ? {} : parseChangeKey(key);
  const set = await core.changes(dir, handoff);
  await showChangeSet(dir, set, set.after ? "The Fallback's Changes" : 'Changes Since the Handoff', path);
}

/** In one diff, or only the file at `path`. */
export async function showChangeSet(dir: string, set: ChangeSet, title: string, path?: string): Promise<void> {
  const wanted = set.changes.filter((change) => path === undefined || change.path === path);
  const rows = wanted.filter(isText).map((change) => sidesOf(dir, set, change));
  const [, before, after] = rows[0] ?? [];
  if (path !== undefined && before && after) {
    await vscode.commands.executeCommand('vscode.diff', before, after, `${basename(path)} (${title})`);
  } else if (rows.length > 0) {
    await vscode.commands.executeCommand('vscode.changes', title, rows);
  }
  const unshown = wanted.filter((change) => !isText(change)).map((change) => oneLine(change.path));
  const remarks = [
    wanted.length === 0 && 'Nothing has changed since the handoff.',
    unshown.length > 0 && `Changed, but not text: ${capped(unshown, FILES_NAMED).join(', ')}.`,
    path === undefined && set.caveat,
  ].filter(Boolean);
  if (remarks.length > 0) await notify('Information', remarks.join(' '));
}

export async function undoChanges(services: Services, dir: string, direction: UndoDirection): Promise<void> {
  const { core, reporter } = services;
  const { checkpoint, at, changes, warnings } = await core.planUndo(dir, direction);
  const verb = direction === 'undo' ? 'Undo' : 'Redo';
  if (changes.length === 0) {
    return notify('Information', [`There is nothing to ${direction}.`, ...warnings].join(' '));
  }
  const files = plural(changes.length, 'file');
  const moment = `the ${direction === 'undo' ? 'handoff' : 'undo'} (${clock(at, Date.now())})`;
  const scope = `Every change to these files since ${moment} is dropped, whoever made it. Relay takes a checkpoint first.`;
  const listed = changes.map(({ path, status }) => `${status === 'added' ? 'Delete' : 'Restore'} ${oneLine(path)}`);
  const detail = [scope, capped(listed, FILES_NAMED).join('\n'), ...warnings].join('\n\n');
  await ask('Warning', `${verb} the changes to ${files}?`, detail, {
    async [verb]() {
      const backup = await core.undo(dir, checkpoint);
      reporter.log.info(`Put ${files} back. To undo this: relay undo ${backup}`);
      const redo = { 'Redo…': (): Promise<void> => undoChanges(services, dir, 'redo') };
      if (direction === 'undo') await notify('Information', `Undid the changes to ${files}.`, redo);
      else confirmQuietly(`Redid the changes to ${files}`);
    },
  });
}

function isText({ added, submodule }: Change): boolean {
  return added !== undefined && !submodule;
}

/** A row of the multi-file diff: the file, and its two sides. */
function sidesOf(
  dir: string,
  { root, before, after }: ChangeSet,
  { path, status }: Change,
): [vscode.Uri, vscode.Uri | undefined, vscode.Uri | undefined] {
  const file = vscode.Uri.file(join(root, path));
  const at = (checkpoint?: string): vscode.Uri => (checkpoint ? inCheckpoint(file, { dir, checkpoint, path }) : file);
  return [file, status === 'added' ? undefined : at(before), status === 'deleted' ? undefined : at(after)];
}
