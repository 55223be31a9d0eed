import { join } from 'node:path';
import { redactedCache } from '../session/fold';
import { shortLine } from '../session/outline';
import { draft, sealPassages, type Passage } from '../session/passage';
import { readGit } from '../system/git';
import { fingerprint } from '../system/ids';
import { mainTreeOf } from '../system/project';
import { entryStampOf } from '../system/stamp';
import type { Context } from './context';
import { parseStatus, STATUS_ARGUMENTS, type FileStatus, type GitStatus } from './git-status';

export type GitState = GitFacts | { ok: false; reason: Passage };

export interface GitFacts extends History {
  ok: true;
  branch: Passage;
  /** Git's own words, such as "2 files changed, 5 insertions(+)". */
  diffSummary: string;
  uncommittedCount: number;
  uncommitted: { path: Passage; status: FileStatus }[];
}

interface History {
  /** Newest first, each as its short hash and subject. */
  commits: Passage[];
  /** The files of commits made since the session began. */
  committed: Passage[];
}

interface Commit {
  seconds: number;
  title: string;
  files: string[];
}

const MAX_FILES = 200;
/** Windows allows a command line 32,000 characters. */
const MAX_NAMED_CHARACTERS = 8000;
const COMMITS = 5;
const LOG_FORMAT = ['--no-color', '--no-renames', '--name-only', '-z', '--format=%x1e%ct %p%x1f%h %s'];
const SHORTSTAT = ['--shortstat', '--no-ext-diff', '--no-textconv', '--no-color'];

/** Undefined outside git and in an untrusted workspace. Without `diffSummary`, that is left empty. */
export async function readGitState(
  context: Context,
  since: string | undefined,
  diffSummary = true,
): Promise<GitState | undefined> {
  if (!context.project.inGit || !context.trusted) return undefined;
  const state = await draftState(context, Math.floor(Date.parse(since ?? '') / 1000), diffSummary);
  await sealPassages(state, context.scanner);
  return state;
}

async function draftState(context: Context, sinceSeconds: number, diffSummary: boolean): Promise<GitState> {
  const result = await readGit(context.host, context.project.root, STATUS_ARGUMENTS);
  if (!result.ok) return { ok: false, reason: line(result.reason) };
  const status = parseStatus(result.output);
  const { branch, head, changes } = status;
  const [history, summary] = await Promise.all([
    head ? readHistory(context, head, sinceSeconds) : undefined,
    diffSummary ? summariseDiff(context, status) : undefined,
  ]);
  return {
    ok: true,
    branch: line(branch),
    diffSummary: summary ?? '',
    commits: history?.commits ?? [],
    committed: history?.committed ?? [],
    uncommittedCount: changes.length,
    uncommitted: changes.slice(0, MAX_FILES).map(({ path, status }) => ({ path: line(path), status })),
  };
}

function readHistory(context: Context, head: string, sinceSeconds: number): Promise<History | undefined> {
  const log = async (...args: string[]): Promise<Commit[] | undefined> => {
    const result = await readGit(context.host, context.project.root, ['log', ...args, ...LOG_FORMAT, head, '--']);
    return result.ok ? commitsIn(result.output) : undefined;
  };
  // A fetch can give a shallow clone more history under the same head.
  const depth = entryStampOf(join(mainTreeOf(context.project).root, '.git', 'shallow'));
  return remembered(
    context,
    Number.isNaN(sinceSeconds) ? 'commits' : 'own-commits',
    `${head} ${sinceSeconds} ${depth}`,
    async () => {
      const newest = await log(`-${COMMITS}`);
      const isOwn = ({ seconds }: Commit): boolean => seconds >= sinceSeconds;
      const mayHaveMore = newest?.length === COMMITS && newest.every(isOwn);
      const own = mayHaveMore ? await log('-50', `--since=@${sinceSeconds} +0000`) : newest?.filter(isOwn);
      if (!newest || !own) return undefined;
      return {
        commits: newest.map(({ title }) => line(title)),
        committed: [...new Set(own.flatMap(({ files }) => files))].slice(0, MAX_FILES).map(line),
      };
    },
  );
}

async function summariseDiff(context: Context, { head, changes }: GitStatus): Promise<string | undefined> {
  const { host, project } = context;
  const paths = changes.flatMap(({ tracked }) => tracked);
  if (!head || paths.length === 0) return undefined;
  // Naming the files spares git a second look at all the others. A name that is not UTF-8 cannot be given back to it.
  const names = paths.join('\0');
  const nameable = names.length <= MAX_NAMED_CHARACTERS && !names.includes('\uFFFD');
  const ask = async (): Promise<string | undefined> => {
    const args = ['--literal-pathspecs', 'diff', head, ...SHORTSTAT, '--', ...(nameable ? paths : [])];
    const result = await readGit(host, project.root, args);
    return result.ok ? result.output.trim() : undefined;
  };
  if (!nameable) return ask();
  const stamps = changes.map(({ codes, tracked }) => [
    codes,
    tracked.map((path) => entryStampOf(join(project.root, path))),
  ]);
  return remembered(context, 'diffs', JSON.stringify([head, names, stamps]), ask);
}

/** Starting git costs more than all else in a capture, so it is asked again only when `inputs` have changed. */
async function remembered<Answer>(
  context: Context,
  folder: string,
  inputs: string,
  ask: () => Promise<Answer | undefined>,
): Promise<Answer | undefined> {
  const cache = redactedCache<{ key: string; answer: Answer }>(context, folder, context.project.root);
  const saved = cache?.load();
  const key = fingerprint(inputs);
  if (saved?.key === key) return saved.answer;
  const answer = await ask();
  await sealPassages(answer, context.scanner);
  if (answer !== undefined) cache?.save({ key, answer });
  return answer;
}

function commitsIn(log: string): Commit[] {
  return log
    .split('\x1e')
    .slice(1)
    .map((commit) => {
      const [header = '', ...names] = commit.split('\0');
      const [stamp = '', title = ''] = header.split('\x1f');
      // A first commit lists the whole project, which is no sign of what the session did.
      const files = stamp.endsWith(' ') ? [] : names.map((name) => name.replace(/^\n/, '')).filter(Boolean);
      return { seconds: Number.parseInt(stamp), title, files };
    });
}

function line(text: string): Passage {
  return draft(text, shortLine);
}
