import { join } from 'node:path';
import type { Context } from '../../brief/context';
import { redact } from '../../secrets/finding';
import { RelayError } from '../../system/errors';
import { isFile } from '../../system/files';
import { plural } from '../../system/text';
import { commitOf, gitAt } from '../git';
import type { RepoChoice, RepoFields } from '../options';
import { gather, pageFile, record, type Gathered } from '../record';
import { chooseRepo } from '../repos';
import { baselineFile, baselineText, recordOf } from '../specs/baseline';
import { keepClosedTexts } from '../specs/closed-text';
import { saysTheSame, type SpecDrift } from '../specs/drift';
import { specsIn } from '../specs/files';
import { recordSync, type Scope } from '../specs/sync';
import type { Writes } from '../store/files';
import { saveJournal } from '../store/journal';
import { readStateData, stateFile, stateIn } from '../store/state-file';
import { changeWorkspace, journalFile, scannerOf, settleJournal, writeWorkspace, type Workspace } from '../workspace';
import { checkWorkspace, type Check } from './check';
import { codeBaseline } from './code-changes';
import type { CheckedScope } from './code-rules';
import { refuseIfBusy, uniqueTag } from './commit';
import { deltaFile, deltaText } from './delta';
import { commitFiles, treesOf, type Commits } from './files';
import type { Problem } from './problem';

export interface CloseOptions extends RepoChoice, RepoFields {
  /** Close in spite of errors. The delta snapshot records them. */
  override?: boolean;
  /** Only check. */
  dryRun?: boolean;
  signal?: AbortSignal;
}

export interface Closed extends Commits {
  /** `stopped`: the check found errors. Only `closed` changed anything. */
  outcome: 'closed' | 'stopped' | 'checked';
  repo: string;
  problems: Problem[];
  /** What the close cleared, or would. */
  drift: SpecDrift[];
  /** The text of next_step.md. */
  nextStep?: string;
  notices: string[];
}

/** Closes the session for the whole workspace. The repository is the one whose next step and delta are written. */
export async function closeBaton(context: Context, options: CloseOptions = {}): Promise<Closed> {
  if (!context.trusted) throw new RelayError('untrusted', 'A close runs git, so trust this folder first.');
  return changeWorkspace(context, async (workspace) => {
    const repo = chooseRepo(workspace, context.project.dir, options.repo);
    const check = await checkWorkspace(workspace);
    const { problems, scopes, drift } = check;
    const found = { repo: repo.name, problems, drift };
    const stopped = !options.override && problems.some(({ severity }) => severity === 'error');
    if (stopped || options.dryRun) {
      return {
        ...found,
        outcome: stopped ? 'stopped' : 'checked',
        commits: [],
        leftOut: [],
        notices: workspace.notices,
      };
    }

    const dirs = treesOf(workspace, scopes);
    await Promise.all(dirs.map((dir) => refuseIfBusy(workspace, dir)));
    const [tag, gathered] = await Promise.all([uniqueTag(workspace, dirs), gather(workspace, repo, options)]);
    const writes = await closingWrites(workspace, check, gathered, dirs.length > 0 ? tag : undefined);
    const heads = Object.fromEntries(
      await Promise.all(dirs.map(async (dir) => [dir, await commitOf(gitAt(workspace, dir))] as const)),
    );
    const closing = { stamp: workspace.now, tag, heads };
    await keepClosedTexts(workspace, scopes);
    const journal = writeWorkspace(workspace, writes, closing);
    try {
      const message = `relay: close ${repo.name} [${workspace.now}]`;
      const result = await commitFiles(workspace, scopes, { message, tag, signal: options.signal });
      const commits = result.commits.map(({ path, hash }) => ({ dir: join(workspace.root, path), hash }));
      saveJournal(journalFile(workspace), { ...journal, close: { ...closing, commits } });
      await settleJournal(workspace);
      const nextStep = writes.get(pageFile(repo, 'next_step'));
      const notices = [...workspace.notices, ...gathered.notices, ...rewriteNotices(workspace, scopes)];
      return { ...found, ...result, outcome: 'closed', nextStep, notices };
    } catch (error) {
      // A hook's output can hold anything.
      if (error instanceof RelayError) error.message = (await redact(scannerOf(workspace), error.message)).text;
      throw error;
    }
  });
}

async function closingWrites(workspace: Workspace, check: Check, gathered: Gathered, tag?: string): Promise<Writes> {
  const writes: Writes = new Map();
  for (const scope of check.scopes.filter(hasMoved)) {
    const specs = new Map(scope.specs.map((spec) => [spec.path, recordOf(spec)]));
    const baseline = { ...(await codeBaseline(workspace, scope)), specs };
    writes.set(baselineFile(scope.dir), await baselineText(workspace, baseline));
  }
  const settled = check.scopes.map((scope) => ({ ...scope, baselineIsStored: true, drift: [] }));
  await recordSync(workspace, settled, writes);
  await record(workspace, gathered, settled, writes, true);
  // The others' RESUME.md must not go on listing drift that is now closed.
  for (const repo of workspace.repos.filter((each) => each !== gathered.repo && isFile(stateFile(each)))) {
    const data = readStateData(workspace.root, repo);
    const isDrifted = check.scopes.some(({ dir, drift }) => dir === repo.dir && drift.length > 0);
    if (isDrifted || stateIn(data).spec_drift.length > 0) await record(workspace, { repo, data }, settled, writes);
  }
  writes.set(deltaFile(gathered.repo), await deltaText(workspace, check, gathered, tag));
  return writes;
}

/** A formatter in a git hook can rewrite a spec after its hash was stored. */
function rewriteNotices({ root }: Workspace, scopes: Scope[]): string[] {
  const rewritten = scopes.flatMap((scope) => {
    if (scope.drift.length === 0) return [];
    const checked = new Map(scope.specs.map((spec) => [spec.path, spec]));
    return specsIn(root, scope.dir).filter((spec) => {
      const before = checked.get(spec.path);
      return !before || !saysTheSame(recordOf(before), spec);
    });
  });
  if (rewritten.length === 0) return [];
  const what = plural(rewritten.length, 'spec');
  return [`${what} changed during the commit, perhaps by a git hook. Close again to clear that drift.`];
}

function hasMoved({ baseline, baselineIsStored, specs, drift, code }: CheckedScope): boolean {
  // New wrapping is no drift, but the next edit must be compared with it.
  const isEdited = specs.some(({ path, hash }) => baseline.specs.get(path)?.hash !== hash);
  return !baselineIsStored || isEdited || drift.length > 0 || (code?.changed.length ?? 0) > 0;
}
