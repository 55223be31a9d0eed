import { basename, dirname, join } from 'node:path';
import { SOURCES } from '../agents/registry';
import { captureNewest, captureSession, type Capture } from '../brief/capture';
import type { Context, ContextOptions } from '../brief/context';
import { readGitState, type GitState } from '../brief/git-state';
import { consentOf, consentPath } from '../handoff/consent';
import { lastHandoff, type Handoff } from '../handoff/history';
import { claimOffer, tripProgress, type HandBackOffer, type TripProgress } from '../handoff/trip/progress';
import { ledgerFolder } from '../ledger/ledger';
import type { ArtifactEntry } from '../ledger/team-entries';
import { projectSessions } from '../session/find';
import type { Session } from '../session/source';
import { configPath } from '../system/config';
import { statePath, type Host } from '../system/host';
import { openProject, pathWithin } from '../system/project';
import { policyPath } from '../team/rules/policy';
import { Autopilot } from './autopilot';
import { openAppContext } from './context';
import { watchFolder, type FolderWatch, type Watched } from './folder-watch';
import { Supervisor, supervisorsFolder, type Supervision } from './supervisor';

export interface MonitorState {
  context: Context;
  /** Of the selected session, else of the newest. Absent while the project has none. */
  capture?: Capture;
  selected: boolean;
  lastHandoff?: Handoff;
  trip?: TripProgress;
  /** The agents that the user's "Always" names. */
  consent: string[];
}

export interface MonitorOptions extends Supervision {
  host: Host;
  folder: string;
  /** Asked at each look, so that a new key is seen. Call `refresh` after a change. */
  contextOptions?(): ContextOptions;
  onState?(state: MonitorState): void;
  /** The user should be asked whether to hand the work back. */
  onHandBack?(offer: HandBackOffer): void;
  /** The team's autonomy has done something. */
  onDeed?(artifact: ArtifactEntry): void;
  /** During a long first read. */
  onProgress?(fraction: number): void;
}

/** An agent at work writes many records a second. */
const PAUSE_MS = 25;
const GIT_PAUSE_MS = 700;
/** No file changes when a holder dies or a reset comes, and a timer set for the reset would run late after sleep. */
const TRIP_LOOK_MS = 15_000;
/** File times can be this coarse. */
const CLOCK_SLACK_MS = 2000;

/** Keeps one folder's session and git state current, so that a brief is ready at once, and acts on new limits. */
export class Monitor {
  readonly supervisor: Supervisor;
  private readonly autopilot?: Autopilot;
  private watches: FolderWatch[] = [];
  private selection?: Session;
  private git?: { key: string; state?: GitState };
  private gitIsStale = true;
  private gitTimer?: NodeJS.Timeout;
  private lookTimer?: NodeJS.Timeout;
  private tripTimer?: NodeJS.Timeout;
  private lastLookMs?: number;
  private readonly modified = new Map<string, number>();
  private looking: Promise<unknown> = Promise.resolve();
  private lookQueued = false;
  private closed = false;

  constructor(private readonly options: MonitorOptions) {
    this.supervisor = new Supervisor(options);
    // A hook's watcher lives for one limit.
    if (options.role !== 'editor' && options.role !== 'watch') return;
    this.autopilot = new Autopilot({
      refresh: () => this.refresh(),
      onDeed: (artifact) => options.onDeed?.(artifact),
      onError: (error) => options.onError(error),
    });
  }

  /** Resolves after the first look. Its failure, like any later one, goes to `onError`. */
  async start(): Promise<void> {
    const onError = (error: unknown): void => this.options.onError(error);
    this.watches = this.watched().map((watched) => watchFolder(watched, onError));
    await Promise.all(this.watches.map(({ ready }) => ready));
    await this.current().catch(onError);
  }

  /** The state as of now, git included: what a brief is made from. */
  current(): Promise<MonitorState> {
    return this.enqueue(true);
  }

  /** Follows one session in place of the newest, or the newest again. */
  select(session: Session | undefined): Promise<MonitorState> {
    this.selection = session;
    return this.current();
  }

  /** Looks again soon. */
  refresh(): void {
    if (this.lookQueued || this.closed) return;
    this.lookQueued = true;
    this.lookTimer = setTimeout(() => this.lookUnasked(false), PAUSE_MS);
  }

  /** The front end calls this when files in the working tree change, since it already watches them. */
  filesChanged(): void {
    this.gitIsStale = true;
    if (this.closed) return;
    this.gitTimer ??= setTimeout(() => {
      this.gitTimer = undefined;
      if (this.gitIsStale) this.lookUnasked(true);
    }, GIT_PAUSE_MS);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.gitTimer);
    clearTimeout(this.lookTimer);
    clearTimeout(this.tripTimer);
    this.supervisor.close();
    await Promise.all([this.autopilot?.close(), ...this.watches.map((watch) => watch.close())]);
  }

  private watched(): Watched[] {
    const { host, folder } = this.options;
    const project = openProject(folder);
    const place = { host, project };
    const own = [
      configPath(host),
      consentPath(place),
      policyPath(place),
      ledgerFolder(host, project),
      supervisorsFolder(place),
    ];
    const dotGit = join(project.root, '.git');
    return [
      ...SOURCES.map((source) => ({
        folder: source.folder(host),
        concerns: (path: string) => source.mayConcern(host, project, path),
        onChange: () => this.refresh(),
      })),
      {
        folder: statePath(host),
        concerns: (path) => own.some((wanted) => (pathWithin(wanted, path) ?? pathWithin(path, wanted)) !== undefined),
        onChange: () => this.refresh(),
      },
      {
        folder: dotGit,
        concerns: (path) => dirname(path) === dotGit && ['HEAD', 'index'].includes(basename(path)),
        onChange: () => this.filesChanged(),
      },
    ];
  }

  private lookUnasked(withGit: boolean): void {
    // Once it is closed, a folder that is gone is no fault.
    this.enqueue(withGit).catch((error: unknown) => this.closed || this.options.onError(error));
  }

  /** One look at a time, since each resumes from the last one's digest. */
  private enqueue(withGit: boolean): Promise<MonitorState> {
    const look = this.looking.then(() => this.look(withGit));
    this.looking = look.catch(() => undefined);
    return look;
  }

  private async look(withGit: boolean): Promise<MonitorState> {
    const { options, selection, lastLookMs } = this;
    this.lookQueued = false;
    const startedMs = Date.now();
    const context = await openAppContext(options.host, options.folder, options.contextOptions?.());
    const reading = { ...context, onProgress: (fraction: number) => options.onProgress?.(fraction) };
    const newest = await captureNewest(reading, { git: false });
    const capture = selection ? await captureSession(reading, selection, { git: false }) : newest;
    const changed = await this.changedSince(context, lastLookMs, newest);
    this.lastLookMs = startedMs;
    if (changed.length > 0) this.filesChanged();
    const review = (captures: (Capture | undefined)[], live: boolean): void =>
      this.closed
        ? undefined
        : this.supervisor.review(
            context,
            captures.filter((each) => each !== undefined),
            live,
          );
    // A limit is told of before git is read, which can take seconds.
    review(changed, true);
    review([newest, options.role === 'editor' ? undefined : capture], false);

    const gitBefore = this.git;
    if (capture) capture.git = await this.gitFor(context, capture.session, withGit);
    const state = {
      context,
      capture,
      selected: !!selection,
      lastHandoff: lastHandoff(context),
      trip: await this.followTrip(context),
      consent: consentOf(context),
    };
    if (!this.closed) options.onState?.(state);
    // Only an editor is told of edits to the working tree.
    const gitIsCurrent = this.git !== gitBefore || (options.role === 'editor' && !this.gitIsStale);
    this.autopilot?.review(context, { newest, git: gitIsCurrent ? capture?.git : undefined });
    return state;
  }

  private async followTrip(context: Context): Promise<TripProgress | undefined> {
    const progress = await tripProgress(context);
    clearTimeout(this.tripTimer);
    if (!progress || this.closed) return progress;
    const offer = this.options.onHandBack && context.trusted && claimOffer(context, progress);
    if (offer) this.options.onHandBack?.(offer);
    const untilReset = Date.parse(progress.trip.home?.resetsAt ?? '') - Date.now();
    if (progress.holder?.atWork || (progress.waitingHome && untilReset > 0)) {
      this.tripTimer = setTimeout(() => this.refresh(), Math.min(TRIP_LOOK_MS, untilReset > 0 ? untilReset : Infinity));
    }
    return progress;
  }

  /** A limit can land in a session that is not the newest by the time we look. */
  private async changedSince(
    context: Context,
    sinceMs: number | undefined,
    newest: Capture | undefined,
  ): Promise<Capture[]> {
    const changed: Capture[] = [];
    if (sinceMs === undefined) return changed;
    for (const session of projectSessions(context.host, SOURCES, context.project)) {
      if (session.modifiedMs < sinceMs - CLOCK_SLACK_MS) break;
      if (this.modified.get(session.path) === session.modifiedMs) continue;
      this.modified.set(session.path, session.modifiedMs);
      changed.push(
        session.path === newest?.session?.path ? newest : await captureSession(context, session, { git: false }),
      );
    }
    return changed;
  }

  private async gitFor(
    context: Context,
    session: Session | undefined,
    mustBeCurrent: boolean,
  ): Promise<GitState | undefined> {
    const key = `${session?.path ?? ''} ${String(context.trusted)} ${context.scanner.key}`;
    if (this.git?.key !== key || (mustBeCurrent && this.gitIsStale)) {
      this.gitIsStale = false;
      this.git = { key, state: await readGitState(context, session?.startedAt) };
    }
    return this.git.state;
  }
}
