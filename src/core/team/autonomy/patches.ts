import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { changesBetween, type Change } from '../../handoff/checkpoint/changes';
import { gitIn, withOwnIndex } from '../../handoff/checkpoint/repository';
import { takeSnapshot, type Snapshot } from '../../handoff/checkpoint/snapshot';
import { HUMAN } from '../../ledger/team-entries';
import { safeText } from '../../secrets/finding';
import { messageOf, RelayError } from '../../system/errors';
import { listFolder } from '../../system/files';
import { gitFolderOf, type Project } from '../../system/project';
import type { TeamContext } from '../place';
import { record } from '../record';
import { settleRequests } from './requests';

/** What gated writes made, until the user applies or discards it. */

export interface Patch {
  /** That of its job. */
  id: string;
  at: string;
  file: string;
}

/** The working tree now, and as it would be with the patch. */
export interface PatchPreview {
  patch: Patch;
  before: Snapshot;
  after: Snapshot;
  changes: Change[];
}

const APPLY = ['apply', '--whitespace=nowarn'];

/** A redacted patch would not apply, so it stays in git's own folder, beside the source that it quotes. */
export function patchesFolder({ root }: Project): string {
  return join(gitFolderOf(root), 'relay', 'patches');
}

/** Of this working tree, newest first. It runs no git, so it needs no trust. */
export function listPatches(project: Project): Patch[] {
  if (!project.inGit) return [];
  const folder = patchesFolder(project);
  return listFolder(folder)
    .flatMap((name) => {
      const [id, file] = [/^([a-z\d]+)\.patch$/.exec(name)?.[1], join(folder, name)];
      // Another process may have closed it since the listing.
      const at = statSync(file, { throwIfNoEntry: false })?.mtime.toISOString();
      return id && at ? { id, file, at } : [];
    })
    .sort((a, b) => b.at.localeCompare(a.at));
}

/** By default the only one. */
export function findPatch(project: Project, id?: string): Patch {
  const patches = listPatches(project).filter((patch) => id === undefined || patch.id === id.trim().toLowerCase());
  if (!patches[0])
    throw new RelayError('refused', id ? `No patch "${id}" is waiting in this working tree.` : 'No patch is waiting.');
  if (patches.length > 1)
    throw new RelayError('usage', `Name one of the patches: ${patches.map((patch) => patch.id).join(', ')}.`);
  return patches[0];
}

/** Redacted, for showing. */
export function patchText(context: TeamContext, { file }: Patch): Promise<string> {
  return safeText(context, readFileSync(file, 'utf8'));
}

export async function previewPatch(context: TeamContext, patch: Patch): Promise<PatchPreview> {
  const before = await takeSnapshot(context);
  const tree = await withOwnIndex(context, async (git) => {
    await git(['read-tree', before.tree]);
    await git([...APPLY, '--cached', patch.file]).catch(misfit(patch));
    return (await git(['write-tree'])).trim();
  });
  const after = { ...before, tree };
  return {
    patch,
    before,
    after,
    changes: await changesBetween(context, { tree: before.tree, leftOut: [], ignored: [] }, after),
  };
}

/** All of it or none, to the files alone: nothing is staged or committed. No tool calls this. */
export async function applyPatch(context: TeamContext, patch: Patch): Promise<void> {
  await gitIn(context)([...APPLY, patch.file]).catch(misfit(patch));
  await close(context, patch, 'Applied');
}

export function discardPatch(context: TeamContext, patch: Patch): Promise<void> {
  return close(context, patch, 'Discarded');
}

async function close(context: TeamContext, { id, file }: Patch, deed: string): Promise<void> {
  rmSync(file, { force: true });
  settleRequests(context, id);
  await record(context, { type: 'note', by: HUMAN, text: `${deed} patch ${id}.` });
}

function misfit({ id }: Patch): (cause: unknown) => never {
  return (cause) => {
    const reason =
      messageOf(cause)
        .match(/^.*error: .*$/gm)
        ?.at(-1)
        ?.replace(/^.*error: /, '') ?? messageOf(cause);
    throw new RelayError(
      'refused',
      `Patch ${id} no longer fits your files (${reason}). Nothing was changed. "relay team patch show ${id}" prints it.`,
      { cause },
    );
  };
}
