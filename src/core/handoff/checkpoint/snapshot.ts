import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isEnvFile } from '../../secrets/env-files';
import { RelayError } from '../../system/errors';
import { nameList, namesIn } from '../../system/git';
import { capped, cleanText, oneLine } from '../../system/text';
import { gitIn, withOwnIndex, type Git, type Place } from './repository';

/** The working tree at one moment. The lists hold paths, and folders with a closing slash. */
export interface Snapshot {
  /** A git tree, or a name that leads to one. */
  tree: string;
  /** Untracked, and too large or too secret to keep. */
  leftOut: string[];
  ignored: string[];
}

/** A snapshot under a ref: a commit whose parent was HEAD, and whose message holds the lists. A stored format. */
export interface Checkpoint extends Snapshot {
  id: string;
  at: string;
  /** Empty when HEAD was detached. */
  branch: string;
}

const VERSION = 1;
const REFS = 'refs/relay/checkpoints/';
const UNTRACKED_LIMITS = { fileBytes: 10 * 2 ** 20, bytes: 100 * 2 ** 20, files: 5000 };

/** Changes neither the index, HEAD, the stash nor any file. What `base` holds is kept, whatever has become of it. */
export function takeSnapshot(place: Place, base?: Snapshot): Promise<Snapshot> {
  return withOwnIndex(place, async (git) => {
    const others = ['ls-files', '-z', '--others', '--exclude-standard'];
    const [tracked, untracked, ignored] = await Promise.all([
      git(['ls-files', '-z', '-v']),
      git(others),
      git([...others, '--ignored', '--directory']),
    ]);
    const { kept, leftOut } = withinLimits(place.project.root, namesIn(untracked));
    await distrustFlags(git, place.project.root, namesIn(tracked));
    // With nothing tracked, some versions of git call the update an error.
    if (tracked) await git(['add', '--update']);
    await add(git, kept);
    if (base) {
      const gone = await git(['diff-index', '--cached', '-z', '--name-only', '--diff-filter=D', base.tree]);
      await add(
        git,
        namesIn(gone).filter((path) => isPlainFile(place.project.root, path)),
      );
    }
    return { tree: (await git(['write-tree'])).trim(), leftOut, ignored: namesIn(ignored) };
  });
}

export async function saveCheckpoint(place: Place, id: string, snapshot: Snapshot): Promise<Checkpoint> {
  const git = gitIn(place);
  const { tree, leftOut, ignored } = snapshot;
  const at = place.host.now().toISOString();
  const head = (await git(['rev-list', '-1', '--ignore-missing', 'HEAD', '--'])).trim();
  const branch = await currentBranch(place);
  const message = `Relay checkpoint ${id}\n\n${JSON.stringify({ v: VERSION, at, branch, leftOut, ignored })}\n`;
  const commit = await git(['commit-tree', '--no-gpg-sign', ...(head ? ['-p', head] : []), tree], message);
  await git(['update-ref', refOf(id), commit.trim()]);
  return { ...snapshot, tree: commit.trim(), id, at, branch };
}

export async function currentBranch(place: Place): Promise<string> {
  return (await gitIn(place)(['branch', '--show-current'])).trim();
}

export async function loadCheckpoint(place: Place, id: string): Promise<Checkpoint | undefined> {
  if (!/^\w+$/.test(id)) return undefined;
  const found = await gitIn(place)(['for-each-ref', '--format=%(objectname) %(body)', refOf(id)]);
  if (!found) return undefined;
  const tree = found.slice(0, found.indexOf(' '));
  const { v, ...saved } = JSON.parse(found.slice(tree.length)) as Omit<Checkpoint, 'id' | 'tree'> & { v: number };
  if (v !== VERSION) throw new RelayError('no-checkpoint', `Checkpoint ${id} was made by a newer Relay.`);
  return { ...saved, id, tree };
}

export async function listCheckpoints(place: Place): Promise<{ id: string; ms: number }[]> {
  const lines = await gitIn(place)(['for-each-ref', '--format=%(refname:lstrip=3) %(committerdate:unix)', REFS]);
  return [...lines.matchAll(/^(\w+) (\d+)$/gm)].map(([, id = '', seconds]) => ({ id, ms: Number(seconds) * 1000 }));
}

export async function deleteCheckpoints(place: Place, ids: readonly string[]): Promise<void> {
  if (ids.length > 0) await gitIn(place)(['update-ref', '--stdin'], ids.map((id) => `delete ${refOf(id)}\n`).join(''));
}

export function describeLeftOut(paths: readonly string[]): string | undefined {
  if (paths.length === 0) return undefined;
  const names = oneLine(cleanText(capped([...paths], 5).join(', ')));
  return `Checkpoints leave out these untracked paths, being large, secret or repositories of their own: ${names}.`;
}

function refOf(id: string): string {
  return REFS + id;
}

async function add(git: Git, paths: string[]): Promise<void> {
  // --remove forgives a file that has gone since it was listed.
  if (paths.length > 0) await git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], nameList(paths));
}

/** Git would not look at files that are marked assume-unchanged or skip-worktree, which often hold local edits. */
async function distrustFlags(git: Git, root: string, tagged: string[]): Promise<void> {
  const marked = tagged.filter((entry) => /^[a-zS]/.test(entry));
  const paths = marked.map((entry) => entry.slice(2)).filter((path) => isPlainFile(root, path));
  for (const flag of paths.length > 0 ? ['--no-assume-unchanged', '--no-skip-worktree'] : []) {
    await git(['update-index', flag, '-z', '--stdin'], nameList(paths));
  }
}

function isPlainFile(root: string, path: string): boolean {
  try {
    return !lstatSync(join(root, path)).isDirectory();
  } catch {
    // Gone, or a file now stands where its folder was.
    return false;
  }
}

/** Small top-level folders go first, so that a stray node_modules is what gets left out. */
function withinLimits(root: string, untracked: string[]): { kept: string[]; leftOut: string[] } {
  const groups = new Map<string, string[]>();
  for (const path of untracked) {
    const top = path.slice(0, path.indexOf('/') + 1) || path;
    (groups.get(top) ?? groups.set(top, []).get(top))?.push(path);
  }
  const kept: string[] = [];
  const leftOut: string[] = [];
  let room = UNTRACKED_LIMITS.bytes;
  for (const [top, paths] of [...groups].sort(([, a], [, b]) => a.length - b.length)) {
    if (kept.length + paths.length > UNTRACKED_LIMITS.files) leftOut.push(top);
    else {
      for (const path of paths) {
        const size = lstatSync(join(root, path), { throwIfNoEntry: false })?.size ?? 0;
        // Git lists a nested repository as a folder.
        const fits =
          !path.endsWith('/') && !holdsSecrets(basename(path)) && size <= Math.min(room, UNTRACKED_LIMITS.fileBytes);
        (fits ? kept : leftOut).push(path);
        if (fits) room -= size;
      }
    }
  }
  return { kept, leftOut };
}

export function holdsSecrets(name: string): boolean {
  return isEnvFile(name) || /\.(?:pem|key|p12|pfx)$|^id_(?:rsa|ecdsa|ed25519)$/.test(name);
}
