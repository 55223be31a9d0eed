import { readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../system/errors';
import { isWorkingTree } from '../system/project';

const MAX_DEPTH = 3;
const NOT_OURS = /^(?:\..*|node_modules|vendor|third_party|venv|target|dist|build)$/;

/** The git repositories below `dir`, in order of path. One inside another belongs to the outer. */
export function nestedRepositories(dir: string, depth = MAX_DEPTH): string[] {
  if (depth === 0) return [];
  return entriesOf(dir)
    .filter((entry) => entry.isDirectory() && !NOT_OURS.test(entry.name))
    .map(({ name }) => join(dir, name))
    .sort()
    .flatMap((folder) => (isWorkingTree(folder) ? folder : nestedRepositories(folder, depth - 1)));
}

function entriesOf(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true });
  } catch (error) {
    // A database's volume, say, which belongs to another user.
    if (hasCode(error, 'EACCES', 'EPERM')) return [];
    throw error;
  }
}
