import { labelOf } from '../../core/agents/registry';
import type { MonitorState } from '../../core/app/monitor';
import type { LegView, TripView } from '../../protocol/trip';
import { isReachable } from '../../views/holder';
import { concernsShown, legViews } from '../../views/trip';

/** Each reading takes a snapshot of the working tree, and an agent at work changes that all the time. */
const PAUSE_MS = 2000;

/** Keeps the timeline of one folder's newest trip, and reads git only when it may have changed. */
export class Timeline {
  private read?: { trip: string; legs: LegView[] };
  private basis?: { course: string; git: unknown };
  private pending?: MonitorState;
  private reading = false;
  private closed = false;
  private pause?: NodeJS.Timeout;

  constructor(
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  follow(state: MonitorState): void {
    const { trip, holder } = state.trip ?? {};
    if (!trip || !concernsShown(state)) return;
    const course = JSON.stringify([
      trip.id,
      trip.stints.length,
      trip.returned?.id,
      holder?.atWork,
      state.context.trusted,
    ]);
    // The monitor keeps one git state until a file changes.
    const git = trip.returned ? undefined : state.capture?.git;
    const hasMoved = course !== this.basis?.course;
    if (!hasMoved && git === this.basis?.git) return;
    this.basis = { course, git };
    this.pending = state;
    if (!this.reading && (hasMoved || !this.pause)) void this.readPending();
  }

  view(state: MonitorState | undefined, redoable: boolean): TripView | undefined {
    const { read } = this;
    if (!state?.trip || read?.trip !== state.trip.trip.id || !concernsShown(state)) return undefined;
    const { trip, holder } = state.trip;
    const { trusted } = state.context;
    const changed = !!read.legs.findLast(({ handoff }) => handoff)?.changes?.count;
    return {
      legs: read.legs,
      returnsTo: trusted && trip.home && holder && isReachable(state.trip) ? labelOf(trip.home.agent) : undefined,
      undoable: changed && !holder?.atWork && !redoable,
      redoable,
    };
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.pause);
  }

  private async readPending(): Promise<void> {
    const { context, trip: progress } = this.pending ?? {};
    clearTimeout(this.pause);
    this.pending = this.pause = undefined;
    if (!context || !progress || this.closed) return;
    this.reading = true;
    try {
      this.read = { trip: progress.trip.id, legs: await legViews(context, progress.trip) };
      this.onChange();
    } catch (error) {
      this.onError(error);
    }
    this.reading = false;
    this.pause = setTimeout(() => void this.readPending(), PAUSE_MS);
  }
}
