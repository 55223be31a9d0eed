import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../brief/context';
import type { Scanner } from '../secrets/finding';
import { createScanner } from '../secrets/scanner';
import { messageOf, RelayError } from '../system/errors';
import { sweepDrafts } from '../system/files';
import { fingerprint } from '../system/ids';
import { alone, present } from '../system/presence';
import { projectStatePath } from '../system/project';
import { holderOf, reposIn, strangerAt, type Roster } from './repos';
import { findRoot, RELAY_FILE } from './root';
import type { Writes } from './store/files';
import { writeJournalled, type Closing, type Journal } from './store/journal';
import { jsonText, textIn } from './store/json-file';
import { ForeignFileError, readRelayFile } from './store/relay-file';

/** Set for the git hooks that a close runs. */
export const CLOSING_VARIABLE = 'RELAY_BATON_CLOSING';

/** Git sets these for its hooks and aliases. They would turn the commands for every repository on that one. */
const NAMES_ONE_REPOSITORY = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

export interface Workspace extends Roster {
  context: Context;
  /** The time of this command. */
  now: string;
  /** For the user, such as what became of a change that was cut short. */
  notices: string[];
}

type Site = Pick<Workspace, 'context' | 'root'>;

export function openWorkspace(given: Context, notices: string[] = []): Workspace {
  const context = forAllRepositories(given);
  const root = rootOrFail(context);
  const file = readRelayFile(root);
  const now = context.host.now().toISOString();
  const roster = { root, data: file.data, repos: reposIn(root, file) };
  const isHolderUnknown = textIn(file.data.active_baton).trim() !== '' && !holderOf(roster);
  const remarks = isHolderUnknown
    ? [`active_baton in ${RELAY_FILE} names none of its repositories, so it is ignored.`]
    : [];
  return { context, ...roster, now, notices: [...notices, ...remarks] };
}

/** For reading. Waits for no lock, and writes only to settle a change whose process died. */
export async function openSettledWorkspace(context: Context): Promise<Workspace> {
  const site = { context, root: rootOrFail(context) };
  try {
    const isAbandoned = existsSync(journalFile(site)) && present(lockFolder(site)).length === 0;
    if (isAbandoned) return await changeWorkspace(context, (workspace) => Promise.resolve(workspace));
  } catch (error) {
    return openWorkspace(context, [messageOf(error)]);
  }
  return openWorkspace(context);
}

/** For what nobody asked for by name. Undefined where there is no baton, or it is not about this project. */
export function workspaceAround(context: Context): Workspace | undefined {
  if (findRoot(context.project.dir) === undefined) return undefined;
  try {
    const workspace = openWorkspace(context);
    return strangerAt(workspace, context.project.dir) === undefined ? workspace : undefined;
  } catch (error) {
    if (error instanceof ForeignFileError) return undefined;
    throw error;
  }
}

/** relay.json is read inside the lock, so that two commands at once lose nothing. */
export async function changeWorkspace<Result>(
  context: Context,
  change: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  return whileLocked(context, rootOrFail(context), (notices) => change(openWorkspace(context, notices)));
}

export async function whileLocked<Result>(
  context: Context,
  root: string,
  work: (notices: string[]) => Promise<Result>,
): Promise<Result> {
  if (context.host.env[CLOSING_VARIABLE] === root) {
    throw new RelayError('busy', 'A close is waiting for this git hook, so the hook cannot change the baton.');
  }
  const site = { context, root };
  return alone(lockFolder(site), async () => {
    sweepDrafts(journalFile(site));
    const notice = await settleJournal(site);
    try {
      return await work(notice ? [notice] : []);
    } catch (error) {
      // If it cannot be taken back now, as on a full disk, the journal stays for the next command.
      await settleJournal(site).catch(() => undefined);
      throw error;
    }
  });
}

/** Writes relay.json along with `writes`, all or none. Only inside the lock, which takes a failed change back. */
export function writeWorkspace(workspace: Workspace, writes: Writes, close?: Closing): Journal {
  const { root, data, now } = workspace;
  data.updated_at = now;
  const all = new Map([...writes, [join(root, RELAY_FILE), jsonText(data)]]);
  const journal = writeJournalled(journalFile(workspace), root, all, close);
  if (!close) rmSync(journalFile(workspace));
  return journal;
}

export async function settleJournal(site: Site): Promise<string | undefined> {
  if (!existsSync(journalFile(site))) return undefined;
  const { settle } = await import('./close/settle');
  return settle(forAllRepositories(site.context), journalFile(site));
}

export function journalFile(site: Site): string {
  return privatePath(site, 'journal.json');
}

export function lockFolder(site: Site): string {
  return privatePath(site, 'lock');
}

export function privatePath({ context, root }: Site, name: string): string {
  return projectStatePath(context.host, { id: fingerprint(root) }, 'baton', name);
}

/** Knows the env files of every repository, since a note about one can quote another's secret. */
export function scannerOf({ context, root, repos }: Workspace): Scanner {
  const dirs = [context.project.dir, root, ...repos.flatMap(({ dir }) => dir ?? [])];
  return createScanner({ allow: context.config.allowedSecrets, projectDirs: [...new Set(dirs)] });
}

function forAllRepositories(context: Context): Context {
  const env = Object.entries(context.host.env).filter(([name]) => !NAMES_ONE_REPOSITORY.test(name));
  return { ...context, host: { ...context.host, env: Object.fromEntries(env) } };
}

function rootOrFail({ project }: Context): string {
  const root = findRoot(project.dir);
  if (root !== undefined) return root;
  throw new RelayError(
    'no-baton',
    `There is no ${RELAY_FILE} in ${project.dir} or above it. Run "relay baton init" at the top of the workspace.`,
  );
}
