import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Context } from '../brief/context';
import { redactData } from '../secrets/redact-data';
import { RelayError } from '../system/errors';
import { isFolder, listFolder } from '../system/files';
import { asFields, asText } from '../system/json';
import { isWorkingTree, ancestors, openProject, pathWithin } from '../system/project';
import { keepHead } from '../system/text';
import { nestedRepositories } from './discover';
import { describeFolder, manifestsIn } from './project-context';
import { register, reposIn } from './repos';
import { findRoot, RELAY_FILE } from './root';
import { SPECS_FOLDER } from './specs/files';
import { readScopes, recordSync } from './specs/sync';
import { mustBeInside, readInside, realPathInside, type Writes } from './store/files';
import { recordsIn } from './store/json-file';
import { newRelayData, readRelayFile } from './store/relay-file';
import { scannerOf, whileLocked, writeWorkspace, type Workspace } from './workspace';

const DESCRIPTION_LENGTH = 400;

export interface InitOptions {
  /** What the project is. Taken from the READMEs and manifests unless given. */
  context?: string;
  /** The folders of a multi-root workspace. relay.json then goes in the nearest folder that holds them all. */
  folders?: readonly string[];
}

export interface Initialised {
  root: string;
  projectContext: string;
  repos: { name: string; path: string }[];
}

export async function initBaton(context: Context, options: InitOptions = {}): Promise<Initialised> {
  const folders = options.folders?.map((folder) => openProject(resolve(context.project.dir, folder)).dir) ?? [];
  const root = folders.length > 0 ? commonFolder(context, folders) : topOf(context);
  return whileLocked(context, root, async () => {
    for (const folder of [context.project.dir, ...folders]) refuseSecondBaton(folder);
    const now = context.host.now().toISOString();
    const workspace: Workspace = { context, root, now, data: newRelayData(''), repos: [], notices: [] };
    const tops = folders.length > 0 ? folders : [...workspaceFileFolders(root), root];
    for (const dir of new Set(tops.flatMap((top) => repositoriesAt(top, tops)))) register(workspace, dir);
    const given = options.context?.trim();
    const projectContext = given ? await redactData(scannerOf(workspace), given) : await describeWorkspace(workspace);
    workspace.data.project_context = projectContext;
    const writes: Writes = new Map();
    await recordSync(workspace, await readScopes(workspace), writes);
    writeWorkspace(workspace, writes);
    if (!listFolder(root).includes(SPECS_FOLDER)) mkdirSync(mustBeInside(root, SPECS_FOLDER));
    const repos = workspace.repos.map(({ name, dir = root }) => ({ name, path: pathWithin(root, dir) || '.' }));
    return { root, projectContext, repos };
  });
}

function refuseSecondBaton(folder: string): void {
  const root = findRoot(folder);
  if (root === undefined) return;
  // A broken one is named with its line.
  reposIn(root, readRelayFile(root));
  throw new RelayError('bad-baton', `${join(root, RELAY_FILE)} already exists. See it with "relay baton status".`);
}

/** A folder that only gathers other repositories is not one itself, unless it has a manifest. */
function repositoriesAt(top: string, tops: string[]): string[] {
  const nested = nestedRepositories(top);
  const gathers = nested.length > 0 || tops.some((other) => pathWithin(top, other));
  return !gathers || (isWorkingTree(top) && manifestsIn(top).length > 0) ? [top, ...nested] : nested;
}

/** The home folder can be a git repository, of dotfiles, without being the project. */
function topOf(context: Context): string {
  const { root, dir } = context.project;
  return isTooWide(context, root) ? dir : root;
}

function isTooWide({ host }: Context, folder: string): boolean {
  return dirname(folder) === folder || pathWithin(folder, host.home) !== undefined;
}

function commonFolder(context: Context, folders: string[]): string {
  const common = ancestors(folders[0] ?? '').find((above) =>
    folders.every((folder) => pathWithin(above, folder) !== undefined),
  );
  if (common !== undefined && !isTooWide(context, common)) return common;
  throw new RelayError(
    'bad-baton',
    `These folders share no parent but your home folder or the disk, where ${RELAY_FILE} would claim every project. Move them under one folder, or start a baton in each.`,
  );
}

/** The folders inside `root` that a VS Code workspace file there lists. */
function workspaceFileFolders(root: string): string[] {
  return listFolder(root)
    .filter((name) => name.endsWith('.code-workspace') && realPathInside(root, name) !== undefined)
    .flatMap((name) => recordsIn(asFields(parse(readInside(root, name) ?? '')).folders))
    .flatMap(({ path }) => realPathInside(root, asText(path) ?? '.') ?? [])
    .filter(isFolder);
}

async function describeWorkspace(workspace: Workspace): Promise<string> {
  const { root, repos } = workspace;
  const parts = [
    { label: '', dir: root },
    ...repos.flatMap(({ name, dir = root }) => (dir === root ? [] : { label: `- ${name}: `, dir })),
  ];
  const written = await Promise.all(
    parts.map(async ({ label, dir }) => ({ label, text: await describeFolder(root, dir) })),
  );
  return (await redactData(scannerOf(workspace), written))
    .flatMap(({ label, text }) => (text ? label + keepHead(text, DESCRIPTION_LENGTH) : []))
    .join('\n');
}
