export type FileStatus = 'modified' | 'new' | 'deleted' | 'renamed' | 'conflicted';

export interface GitStatus {
  branch: string;
  /** Absent before the first commit. */
  head?: string;
  changes: Change[];
}

interface Change {
  path: string;
  status: FileStatus;
  /** Git's own codes for it, which also tell what changed in a submodule. */
  codes: string;
  /** What git knows it by: nothing for an untracked file, and the old path too after a rename or a copy. */
  tracked: string[];
}

export const STATUS_ARGUMENTS = ['status', '--porcelain=v2', '--branch', '-z', '--untracked-files=normal'];

/** How many words come before the path, by an entry's first character. See git-status(1). */
const WORDS_BEFORE_PATH: Partial<Record<string, number>> = { '1': 8, '2': 9, u: 10, '?': 1 };

export function parseStatus(output: string): GitStatus {
  const entries = output.split('\0');
  const headers = new Map<string | undefined, string | undefined>();
  const changes: Change[] = [];
  for (let index = 0; index < entries.length; index++) {
    const words = entries[index]?.split(' ') ?? [];
    const [kind = '', code = ''] = words;
    if (kind === '#') headers.set(code, words[2]);
    const before = WORDS_BEFORE_PATH[kind];
    if (before === undefined) continue;
    const path = words.slice(before).join(' ');
    const tracked = kind === '?' ? [] : kind === '2' ? [path, entries[++index] ?? ''] : [path];
    changes.push({ path, status: statusOf(kind, code), codes: words.slice(0, before).join(' '), tracked });
  }
  const [branch = '', head] = [headers.get('branch.head'), headers.get('branch.oid')];
  return {
    branch: branch === '(detached)' ? 'HEAD (no branch)' : branch,
    head: head === '(initial)' ? undefined : head,
    changes,
  };
}

function statusOf(kind: string, code: string): FileStatus {
  if (kind === 'u') return 'conflicted';
  if (kind === '?') return 'new';
  if (code.includes('D')) return 'deleted';
  if (code.includes('R')) return 'renamed';
  return /[AC]/.test(code) ? 'new' : 'modified';
}
