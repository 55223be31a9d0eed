import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve, win32 } from 'node:path';
import { RelayError } from './errors';
import { statePath, type Host } from './host';
import { fingerprint } from './ids';

export interface Project {
  /** The real path of the folder that the user is in. */
  dir: string;
  /** The top of its git working tree, or `dir` outside git. */
  root: string;
  inGit: boolean;
  /** Shared by all worktrees of a repository, and unchanged by `git init`. */
  id: string;
}

export function openProject(folder: string): Project {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new RelayError('no-project', `${resolve(folder)} is not a folder. Name the project's folder with --project.`);
  }
  const dir = realpathSync.native(folder);
  const root = workingTreeOf(dir);
  return { dir, root: root ?? dir, inGit: root !== undefined, id: fingerprint(root ? repositoryOwner(root) : dir) };
}

export function projectStatePath(host: Host, project: Pick<Project, 'id'>, ...parts: string[]): string {
  return statePath(host, 'projects', project.id, ...parts);
}

/** For what belongs to one working tree, where the rest is shared by all of a repository's. */
export function treeStatePath(host: Host, project: Project, ...parts: string[]): string {
  return projectStatePath(host, project, 'trees', fingerprint(project.root), ...parts);
}

/** The same folder in the repository's main working tree. A project that is in no linked worktree is its own. */
export function mainTreeOf(project: Project): Project {
  const root = project.inGit ? repositoryOwner(project.root) : project.root;
  return isWorkingTree(root) ? { ...project, root, dir: join(root, relative(project.root, project.dir)) } : project;
}

/** `dir` and each folder above it, nearest first. */
export function ancestors(dir: string): string[] {
  const parent = dirname(dir);
  return parent === dir ? [dir] : [dir, ...ancestors(parent)];
}

export function workingTreeOf(dir: string): string | undefined {
  return ancestors(dir).find(isWorkingTree);
}

/** An empty `.git` is none. Codex's sandbox puts one in its folder and in /tmp for as long as a command runs. */
export function isWorkingTree(folder: string): boolean {
  const dotGit = join(folder, '.git');
  const stats = existsSync(dotGit) ? statSync(dotGit, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() ? stats.size > 0 : stats !== undefined && existsSync(join(dotGit, 'HEAD'));
}

/** The way from `folder` down to `path` with forward slashes: empty for the folder itself, undefined if outside it. */
export function pathWithin(folder: string, path: string): string | undefined {
  // A brief asks this of hundreds of files, nearly all of which need no resolving.
  const rest = path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
  if (folder.startsWith('/') && !/(?:^|\/)\.{0,2}(?:\/|$)|\\/.test(rest)) return rest;
  // The style comes from the path, not from this machine, since a transcript may have been written on another.
  const style = /^(?:[a-z]:|\\\\)/i.test(folder) ? win32 : posix;
  const way = style.relative(
    withoutLongPrefix(folder),
    style.resolve(withoutLongPrefix(folder), withoutLongPrefix(path)),
  );
  const outside = way === '..' || way.startsWith(`..${style.sep}`) || style.isAbsolute(way);
  return outside ? undefined : way.replaceAll(style.sep, '/');
}

export function withoutLongPrefix(path: string): string {
  return path.startsWith('\\\\?\\') ? path.slice(4).replace(/^UNC\\/, '\\\\') : path;
}

/** The working tree's own git folder, to which a linked worktree's or a submodule's `.git` file points. */
export function gitFolderOf(root: string): string {
  const dotGit = join(root, '.git');
  if (statSync(dotGit).isDirectory()) return dotGit;
  return resolve(root, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim());
}

/** Follows a linked worktree's `.git` file to the main one; see gitrepository-layout(5). */
function repositoryOwner(root: string): string {
  const gitDir = gitFolderOf(root);
  if (gitDir === join(root, '.git')) return root;
  const pointer = join(gitDir, 'commondir');
  if (!existsSync(pointer)) return root;
  const common = realpathSync.native(resolve(gitDir, readFileSync(pointer, 'utf8').trim()));
  return basename(common) === '.git' ? dirname(common) : common;
}
