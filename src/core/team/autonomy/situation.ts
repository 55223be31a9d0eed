import { captureNewest, type Capture } from '../../brief/capture';
import { readGitState, type GitState } from '../../brief/git-state';
import { busyWarning } from '../../handoff/handoff';
import { readOverview, type Overview } from '../board/overview';
import type { TeamContext } from '../place';
import { isOpen, type Task } from '../state';
import { readCheckHistory } from './check-history';
import { isDeedClaimed } from './claims';
import { findsIn, type Find } from './finds';

/** All that autonomy decides on, read once for each pass. */
export interface Situation extends Overview {
  /** The most urgent first, and those that were taken off the board last. */
  finds: Find[];
  /** Says who is at work, if anyone is or may be. */
  busy?: string;
  /** Since the last entry, and the last record of the newest session. */
  quietMs: number;
}

/** Whether this task is the open suggestion of a find of this kind. */
export function suggests(task: Task, { kind }: Find): boolean {
  return isOpen(task) && task.kind === 'opportunity' && task.reason === kind;
}

/** What a monitor has just read. */
export interface Seen {
  /** Absent when the project has no session. */
  newest?: Capture;
  /** Absent unless it is known to be current. */
  git?: GitState;
}

/** `known` is an overview that the caller has just read. */
export async function readSituation(context: TeamContext, known?: Overview, seen?: Seen): Promise<Situation> {
  const [overview, capture] = await Promise.all([
    known ?? readOverview(context),
    seen ? seen.newest : captureNewest(context, { git: false }),
  ]);
  const member = overview.members.find(({ state }) => state === 'busy' || state === 'connected');
  const busy = member
    ? `${member.label} ${member.state === 'busy' ? 'is at work' : 'is open, and has not been seen idle'}.`
    : capture && (await busyWarning(context, capture));
  const git = seen?.git ?? (await readGitState(context, undefined, false));
  const checks = readCheckHistory(context);
  const lastMs = Math.max(Date.parse(overview.lastAt ?? '') || 0, capture?.session?.modifiedMs ?? 0);
  const rank = (find: Find): number =>
    Number(isDeedClaimed(context, `found ${find.key}`) && !overview.tasks.some((task) => suggests(task, find)));
  return {
    ...overview,
    finds: findsIn({ team: overview, checks, coordinator: overview.policy.coordinator, capture, git }).sort(
      (a, b) => rank(a) - rank(b),
    ),
    busy,
    quietMs: context.host.now().getTime() - lastMs,
  };
}
