import type { NamedSession, SessionRequest } from '../../core/team/sessions/named-sessions';
import type { Policy, SwitchName } from '../../core/team/rules/switches';
import type { ReviewFinding } from '../../core/team/workers/findings';
import type { TeamReading, TimelinePage } from '../../protocol/team';
import type { ChangeSet } from '../trip/calls';

/** The team's part of what the extension host asks of the worker. Each is about the named session that `dir` shows. */
export interface TeamCalls {
  /** Reports through `teamChanged` until the next call. With no folder it only stops. */
  followTeam(dir: string | undefined): void;
  readTeam(dir: string): Promise<TeamReading>;
  teamTimeline(dir: string, query: string): TimelinePage;
  teamEntry(dir: string, id: string): string;

  /** Gives the agents that were already running. */
  startPair(dir: string): Promise<string[]>;
  /** Gives the agents that it ended. */
  stopPair(dir: string): Promise<string[]>;
  /** Gives what became of it. */
  sendMail(dir: string, mail: { to: string; text: string; isTask: boolean }): Promise<string>;
  /** Gives what became of the tasks. */
  handOverTasks(dir: string, from: string): Promise<string>;
  markMailRead(dir: string): void;
  cancelTask(dir: string, id: string): Promise<void>;
  decideProposal(dir: string, verdict: Verdict): Promise<void>;

  readPolicy(dir: string): Policy;
  /** Why `typed` is no value for this switch, if it is not. */
  policyFault(name: SwitchName, typed: string): string | undefined;
  /** Changes nothing, and says so, if it would grant power and is not `confirmed`. */
  changePolicy(dir: string, name: SwitchName, typed: string, confirmed: boolean): Promise<'changed' | 'grants'>;

  reviewChanges(dir: string, work: number): Promise<ReviewOutcome>;
  releaseChecks(dir: string): Promise<readonly string[]>;
  runReleaseGate(dir: string, checks: readonly string[], work: number): Promise<Recorded>;
  investigate(dir: string, work: number): Promise<Recorded>;
  previewPatch(dir: string, id: string): Promise<ChangeSet>;
  closePatch(dir: string, id: string, how: 'apply' | 'discard'): Promise<void>;

  namedSessions(dir: string): NamedSession[];
  selectNamedSession(dir: string, id: string): Promise<void>;
  archiveNamedSession(dir: string, id: string): Promise<void>;
  /** Also selects it. Gives its worktree. */
  bindNamedSession(dir: string, how: 'create' | 'rebind', request: SessionRequest): Promise<string>;
}

export interface TeamEvents {
  teamChanged(dir: string, reading: TeamReading): void;
  /** Its ledger holds something of a team's. */
  teamFound(): void;
  teamNeedsUser(dir: string, notice: TeamNotice): void;
}

export interface Verdict {
  id: string;
  verdict: 'accepted' | 'rejected';
  text?: string;
}

export interface ReviewOutcome {
  /** Each with its agent's label, and its file's absolute path. */
  findings: ReviewFinding[];
  summary: string;
  /** Every reviewer gave a clear answer on every file. */
  isComplete: boolean;
  answers: string;
}

/** The end of a long piece of work. */
export interface Recorded {
  passed: boolean;
  summary: string;
  /** The artifact that records it. */
  id: string;
}

export interface TeamNotice {
  kind: 'proposal' | 'message';
  by: string;
  text: string;
}
