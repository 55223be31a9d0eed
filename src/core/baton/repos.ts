import { basename, join, resolve } from 'node:path';
import { RelayError } from '../system/errors';
import { isFolder } from '../system/files';
import { asFields } from '../system/json';
import { isWorkingTree, pathWithin, workingTreeOf } from '../system/project';
import { nestedRepositories } from './discover';
import { BATON_FOLDER } from './root';
import { realPathInside } from './store/files';
import { textIn, type Json, type JsonFile } from './store/json-file';
import { newEntry, partOf } from './store/relay-file';

export interface Repo {
  name: string;
  /** Absent when the workspace has no such folder. */
  dir?: string;
  /** Where its state.json, RESUME.md and next_step.md go. */
  store: string;
  /** Its part of relay.json. */
  entry: Json;
}

export interface Roster {
  root: string;
  data: Json;
  repos: Repo[];
}

export function reposIn(root: string, file: JsonFile): Repo[] {
  const entries = Object.entries(asFields(file.data.repos)) as [string, Json][];
  return entries.map(([name, entry]) => {
    const path = textIn(entry.path).trim().replaceAll('\\', '/') || name;
    if (!isSafeName(name)) throw file.fault(['repos', name], `the name "${name}" leads outside the workspace`);
    if (realPathInside(root, path) === undefined) {
      throw file.fault(['repos', name, 'path'], `the path of "${name}" leads outside the workspace`);
    }
    // A clone of a single repository can have any folder name.
    const lone = entries.length === 1 && path === name && isWorkingTree(root) ? root : undefined;
    return repoOf(root, name, folderFor(root, path) ?? lone, entry);
  });
}

export function holderOf({ data, repos }: Roster): Repo | undefined {
  return byName(repos, textIn(data.active_baton));
}

/** The innermost repository that holds `path`. */
export function repoAround({ repos }: Roster, path: string): Repo | undefined {
  return repos
    .filter(({ dir }) => dir !== undefined && pathWithin(dir, path) !== undefined)
    .sort((a, b) => (b.dir?.length ?? 0) - (a.dir?.length ?? 0))[0];
}

/** The repository that a command run in `folder` is about, unless it names one. */
export function repoAt(roster: Roster, folder: string): Repo | undefined {
  const around = repoAround(roster, folder);
  if (around && around.dir !== roster.root) return around;
  return holderOf(roster) ?? around ?? (roster.repos.length === 1 ? roster.repos[0] : undefined);
}

/** A git repository under the root that relay.json does not list, if `folder` is in one. */
export function strangerAt({ root, repos }: Roster, folder: string): string | undefined {
  const tree = workingTreeOf(folder);
  if (tree === undefined || !pathWithin(root, tree)) return undefined;
  const isListed = ({ dir }: Repo): boolean =>
    dir !== undefined && dir !== root && (pathWithin(dir, tree) ?? pathWithin(tree, dir)) !== undefined;
  return repos.some(isListed) ? undefined : tree;
}

export function knownRepo(roster: Roster, named: string): Repo {
  const repo = findRepo(roster, named);
  if (repo) return repo;
  throw new RelayError(
    'bad-baton',
    `No repository is called "${named}". ${choices(roster)} To add it, run "relay baton save --repo NAME".`,
  );
}

/** The named repository or else the one at `folder`, which is added to the roster if it is new. */
export function chooseRepo(roster: Roster, folder: string, named: string | undefined): Repo {
  if (named !== undefined) {
    const wanted = named.trim().replaceAll('\\', '/');
    const dir = (): string | undefined => folderFor(roster.root, wanted);
    return findRepo(roster, wanted) ?? register(roster, dir(), wanted);
  }
  const stranger = strangerAt(roster, folder);
  if (stranger !== undefined) return register(roster, stranger);
  const repo = roster.repos.length === 0 ? register(roster, roster.root) : repoAt(roster, folder);
  if (repo) return repo;
  throw new RelayError('usage', `Nobody holds the baton yet, so name a repository with --repo. ${choices(roster)}`);
}

/** Named for its folder, or for its path where that name is taken. */
export function register(roster: Roster, dir: string | undefined, wanted = ''): Repo {
  const path = dir === undefined ? wanted : pathWithin(roster.root, dir) || '.';
  const short = dir === undefined ? wanted : basename(dir);
  const name = [short, path].find((each) => !byName(roster.repos, each)) ?? `${short}-${roster.repos.length + 1}`;
  if (!isSafeName(name)) throw new RelayError('bad-baton', `"${name}" cannot be the name of a repository.`);
  const repo = repoOf(roster.root, name, dir, newEntry(name, path));
  partOf(roster.data, 'repos')[name] = repo.entry;
  roster.repos.push(repo);
  return repo;
}

function findRepo({ root, repos }: Roster, named: string): Repo | undefined {
  const wanted = named.trim().replaceAll('\\', '/');
  if (!wanted) throw new RelayError('usage', "The repository's name is empty.");
  const real = realPathInside(root, wanted);
  if (real === undefined) throw new RelayError('bad-baton', `"${named}" leads outside the workspace ${root}.`);
  const exact = byName(repos, wanted) ?? repos.find(({ dir }) => dir === real);
  if (exact) return exact;
  const folder = folderFor(root, wanted);
  return repos.find(({ dir }) => dir !== undefined && dir === folder);
}

function byName(repos: Repo[], name: string): Repo | undefined {
  const wanted = name.trim().toLowerCase();
  return repos.find((repo) => repo.name === name) ?? repos.find((repo) => repo.name.toLowerCase() === wanted);
}

/** The OpenCode Code Relay plugin stores a bare name as the path, even for the root itself or a deeper folder. */
function folderFor(root: string, path: string): string | undefined {
  const direct = realPathInside(root, path);
  if (direct === undefined) return undefined;
  if (path === basename(root) && !isWorkingTree(direct) && (isWorkingTree(root) || !isFolder(direct))) return root;
  return isFolder(direct) ? direct : nestedRepositories(root).find((dir) => basename(dir) === path);
}

function repoOf(root: string, name: string, dir: string | undefined, entry: Json): Repo {
  const store = dir === undefined ? resolve(root, BATON_FOLDER, 'repos', name) : join(dir, BATON_FOLDER);
  return { name, dir, store, entry };
}

function isSafeName(name: string): boolean {
  return name !== '__proto__' && !/^(?:[\\/]|[a-z]:)|\p{Cc}/iu.test(name) && !name.split(/[\\/]/).includes('..');
}

function choices({ repos }: Roster): string {
  return repos.length === 0 ? 'None is listed yet.' : `Choose from ${repos.map(({ name }) => name).join(', ')}.`;
}
