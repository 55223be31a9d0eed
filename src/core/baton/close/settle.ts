import { rmSync } from 'node:fs';
import type { Context } from '../../brief/context';
import { gitIn, type Git } from '../../handoff/checkpoint/repository';
import { messageOf, RelayError } from '../../system/errors';
import { nameList, namesIn } from '../../system/git';
import { isWorkingTree, openProject } from '../../system/project';
import { isWritten, readJournal, restoreFiles, type Closing, type Journal } from '../store/journal';

/** Finishes the journal's change or takes it back, and says which. Each step can be run twice. */
export async function settle(context: Context, journalFile: string): Promise<string | undefined> {
  const journal = readJournal(journalFile);
  try {
    const notice = journal && (await settleChange(context, journal));
    rmSync(journalFile, { force: true });
    return notice;
  } catch (cause) {
    throw new RelayError(
      'bad-baton',
      `A change of the baton is half done: ${messageOf(cause)}\nThe next baton command tries again. To leave it as it is, delete ${journalFile}`,
      { cause },
    );
  }
}

async function settleChange(context: Context, journal: Journal): Promise<string | undefined> {
  const { close, files } = journal;
  if (!close) {
    if (files.every(isWritten)) return undefined;
    restoreFiles(journal);
    return 'The last change of the baton was cut short, and has been taken back.';
  }
  if (close.commits) {
    await finish(context, close);
    return 'The last close was cut short after its commits, and has been finished.';
  }
  const made = (await Promise.all(Object.keys(close.heads).map((dir) => commitIn(context, close, dir)))).flat();
  const inUse = made.find(({ isFree }) => !isFree);
  if (inUse)
    return `The last close was cut short. Its commit in ${inUse.dir} is in use by now, so it stays. Close again.`;
  for (const { git, hash, parent } of made) {
    await git(parent ? ['update-ref', 'HEAD', parent, hash] : ['update-ref', '-d', 'HEAD', hash]);
  }
  restoreFiles(journal);
  return 'The last close was cut short, and has been taken back. Close again.';
}

async function finish(context: Context, { commits = [], tag }: Closing): Promise<void> {
  for (const { dir, hash } of commits) {
    const git = gitOf(context, dir);
    if (!git) continue;
    const files = await filesOfCommit(git, hash);
    await git(['update-ref', `refs/tags/${tag}`, hash]);
    // Left alone, the user's index would show the commit as staged for undoing.
    if (files.length > 0)
      await git(['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul', 'HEAD'], nameList(files));
  }
}

export async function filesOfCommit(git: Git, hash: string): Promise<string[]> {
  return namesIn(await git(['diff-tree', '-r', '--root', '--name-only', '--no-commit-id', '-z', hash]));
}

interface Made {
  dir: string;
  git: Git;
  hash: string;
  parent: string | undefined;
  /** Nobody has built on it, branched from it or pushed it. */
  isFree: boolean;
}

async function commitIn(context: Context, { stamp, heads }: Closing, dir: string): Promise<Made[]> {
  const git = gitOf(context, dir);
  if (!git) return [];
  const since = heads[dir] ? [`^${heads[dir]}`] : [];
  const search = ['rev-list', '-1', '--parents', '--fixed-strings', `--grep=${stamp}`, '--ignore-missing', '--all'];
  const [hash, parent] = (await git([...search, ...since])).trim().split(' ');
  if (!hash) return [];
  const head = (await git(['rev-list', '-1', '--ignore-missing', 'HEAD'])).trim();
  const refs = await git(['for-each-ref', '--format=%(HEAD)', `--contains=${hash}`]);
  return [{ dir, git, hash, parent, isFree: head === hash && !refs.includes(' ') }];
}

/** Undefined for a repository that has gone. */
function gitOf(context: Context, dir: string): Git | undefined {
  return isWorkingTree(dir) ? gitIn({ ...context, project: openProject(dir) }) : undefined;
}
