import type { Capture } from '../../brief/capture';
import type { GitState } from '../../brief/git-state';
import { HUMAN, type ArtifactEntry } from '../../ledger/team-entries';
import { fingerprint } from '../../system/ids';
import { plural, preview } from '../../system/text';
import { hasFailed } from '../board/evidence';
import { PAIR } from '../pair/agents';
import { isOpen, isPending, type TeamState } from '../state';

/** Something that was left hanging. Its text is already redacted. */
export interface Find {
  kind: 'failed_check_no_followup' | 'claimed_complete_unverified' | 'dirty_tree_finalizable';
  /** The same for as long as the evidence is. */
  key: string;
  /** The agent that should act on it. */
  owner: string;
  ask: string;
  evidence: string;
}

export interface Clues {
  team: TeamState;
  /** Oldest first, with no failure that was run again under the same title. */
  checks: ArtifactEntry[];
  coordinator: string;
  /** Of the project's newest session. */
  capture?: Capture;
  git?: GitState;
}

type Draft = Omit<Find, 'owner'> & { owner?: string };

/** The most urgent first, and at most one of each kind. */
export function findsIn(clues: Clues): Find[] {
  const fallback = (clues.coordinator === HUMAN ? PAIR[0] : clues.coordinator) ?? HUMAN;
  return [failedCheck(clues) ?? failedCommand(clues), unverifiedClaim(clues), dirtyTree(clues)].flatMap((find) =>
    find
      ? {
          ...find,
          key: fingerprint(`${find.kind} ${find.key}`),
          owner: PAIR.find((id) => id === find.owner) ?? fallback,
        }
      : [],
  );
}

/** A task that was given since a failure is taken to be its follow-up. */
function lastTaskAt({ tasks }: TeamState): string {
  return tasks.findLast(({ kind }) => kind !== 'opportunity')?.at ?? '';
}

function failedCheck({ team, checks }: Clues): Draft | undefined {
  const lastPass = checks.findLastIndex(({ status, kind }) => status === 'passed' && kind !== 'command_log');
  const failed = checks.slice(lastPass + 1).findLast((check) => hasFailed(check) && check.at > lastTaskAt(team));
  return failed && failure(failed.id, failed.by, failed.title, failed.text);
}

/** Agents seldom record their failures, but their sessions show them. */
function failedCommand({ team, checks, capture }: Clues): Draft | undefined {
  const passedAt = checks.findLast(({ status }) => status === 'passed')?.at ?? '';
  const failed = capture?.digest.runs.failures.findLast(
    ({ check, cleared, at = '' }) => check && !cleared && at > lastTaskAt(team) && at > passedAt,
  );
  if (!failed || !capture?.session) return undefined;
  return failure(
    `${capture.session.id} ${failed.key} ${failed.turn}`,
    capture.session.source.agent,
    failed.command.text,
    failed.output.text,
  );
}

function failure(key: string, owner: string, what: string, evidence: string): Draft {
  const ask = `A check failed, and nobody followed it up: ${preview(what)}`;
  return { kind: 'failed_check_no_followup', key, owner, ask, evidence };
}

function unverifiedClaim({ team, checks, capture }: Clues): Draft | undefined {
  const proposal = team.proposals.findLast(isPending);
  if (!proposal) return undefined;
  const decidedAt =
    team.proposals.findLast(({ decision }) => decision && decision.verdict !== 'superseded')?.decision?.at ?? '';
  const isFresh = (at = ''): boolean => at > lastTaskAt(team) && at > decidedAt;
  const newest = checks.at(-1);
  const sawTests = !newest && capture?.digest.runs.passes.some(({ tests, at }) => tests && isFresh(at));
  if (sawTests || (newest?.status === 'passed' && isFresh(newest.at))) return undefined;
  return {
    kind: 'claimed_complete_unverified',
    key: proposal.id,
    owner: proposal.by,
    ask: `The work is called finished, but no passing check shows it: ${preview(proposal.text)}`,
    evidence: [proposal.text, ...proposal.evidence].join('\n'),
  };
}

function dirtyTree({ team, git }: Clues): Draft | undefined {
  const tasks = team.tasks.filter(({ kind }) => kind !== 'opportunity');
  if (!git?.ok || git.uncommittedCount === 0 || tasks.some(isOpen) || team.proposals.some(isPending)) return undefined;
  return {
    kind: 'dirty_tree_finalizable',
    // Not the files themselves, or each edit by hand would be a new find.
    key: `${git.commits[0]?.text ?? ''} ${tasks.at(-1)?.id ?? ''}`,
    ask: `No task is open, and the tree has ${plural(git.uncommittedCount, 'change')} to finish and commit.`,
    evidence: git.uncommitted.map(({ path, status }) => `${status} ${path.text}`).join('\n'),
  };
}
