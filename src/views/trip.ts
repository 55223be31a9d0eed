import type { MonitorState } from '../core/app/monitor';
import type { Context } from '../core/brief/context';
import { timelineOf } from '../core/handoff/trip/timeline';
import type { Trip } from '../core/handoff/trip/trips';
import type { LegView } from '../protocol/trip';

const FILES_LISTED = 6;

/** Whether the newest trip is still under way, or passed through the session that is shown. */
export function concernsShown({ capture, trip: progress }: Pick<MonitorState, 'capture' | 'trip'>): boolean {
  if (!progress) return false;
  const { trip, holder } = progress;
  const sessions = [trip.home?.session, ...trip.stints.map(({ step }) => step.session)];
  return !!holder?.atWork || sessions.includes(capture?.session?.id);
}

/** A leg's changes come from git, so an untrusted context gives none. */
export async function legViews(context: Context, trip: Trip): Promise<LegView[]> {
  return (await timelineOf(context, trip)).map(({ changes, ...leg }) => ({
    ...leg,
    changes: changes && { count: changes.length, files: changes.slice(0, FILES_LISTED) },
  }));
}
