import { labelOf } from '../../core/agents/registry';
import { Monitor, type MonitorState } from '../../core/app/monitor';
import { captureSession, type Capture } from '../../core/brief/capture';
import type { Context, ContextOptions } from '../../core/brief/context';
import type { BriefOptions } from '../../core/brief/options';
import type { Session } from '../../core/session/source';
import { RelayError } from '../../core/system/errors';
import type { Host } from '../../core/system/host';
import type { Failure, FolderView } from '../../protocol/dashboard';
import { failureOf } from '../../views/failure';
import { isReachable, standingOf } from '../../views/holder';
import { limitView, sessionView } from '../../views/session';
import type { Editor, LimitNotice } from '../calls';
import { Dispatcher } from './dispatcher';
import { TerminalLauncher } from './launcher';
import { LookAhead } from './look-ahead';
import { TeamNotices } from './team-notices';
import { Timeline } from './timeline';
import { Undoer } from './undoer';
import { WayBack } from './way-back';

interface FolderOptions {
  dir: string;
  name: string;
  host: Host;
  editor: Editor;
  contextOptions: () => ContextOptions;
  brief: () => BriefOptions;
}

/** A read that is over sooner than this shows no progress, and a longer one reports this often. */
const PROGRESS_MS = 200;

/** Follows one workspace folder, and tells the editor whenever its view changes. */
export class Folder {
  readonly monitor: Monitor;
  readonly dispatcher: Dispatcher;
  readonly wayBack: WayBack;
  readonly undoer = new Undoer();
  state?: MonitorState;
  private readonly timeline: Timeline;
  private readonly teamNotices: TeamNotices;
  private readonly lookAhead = new LookAhead(() => this.publish());
  private error?: Failure;
  private reading?: { reportedMs: number; fraction?: number };
  /** The sessions that the editor has been told of, by path. */
  private readonly offered = new Map<string, Session>();
  private published = '';

  constructor(private readonly options: FolderOptions) {
    const { host, dir, editor, contextOptions } = options;
    const publish = (): void => this.publish();
    // No file changes when a holder's terminal closes.
    const terminals = new TerminalLauncher(editor, dir, () => this.monitor.refresh());
    this.dispatcher = new Dispatcher(editor, dir, terminals, options.brief, publish);
    this.wayBack = new WayBack(terminals, publish);
    this.timeline = new Timeline(publish, (error) => this.fail(error));
    this.teamNotices = new TeamNotices(editor, dir);
    this.monitor = new Monitor({
      host,
      folder: dir,
      role: 'editor',
      contextOptions,
      onState: (state) => this.update(state),
      onProgress: (fraction) => this.noteProgress(fraction),
      onError: (error) => this.fail(error),
      onLimit: (capture, context) => this.tellOfLimit(capture, context),
      onHandBack: ({ home, holder }) => {
        if (isReachable(holder))
          void editor.handBackDue({ dir, home, holder: holder.label, standing: standingOf(holder) });
      },
      onAutomatic: (request, context) => {
        this.dispatcher
          .sendUnasked(context, request)
          .then((sent) => editor.handedOffUnasked(this.noticeOf(request.capture, context), sent))
          .catch((error: unknown) => this.fail(error));
      },
    });
  }

  async start(): Promise<void> {
    this.publish();
    await this.monitor.start().catch((error: unknown) => this.fail(error));
  }

  close(): Promise<void> {
    this.dispatcher.steer('cancel');
    this.timeline.close();
    return this.monitor.close();
  }

  offer(session: Session): string {
    this.offered.set(session.path, session);
    return session.path;
  }

  async select(transcript: string | undefined): Promise<void> {
    await this.monitor.select(transcript === undefined ? undefined : this.sessionAt(transcript));
  }

  /** What a brief is made from, as of now. */
  async capture(transcript: string | undefined): Promise<MonitorState & { capture: Capture }> {
    const state = await this.monitor.current();
    const isShown = transcript === undefined || transcript === state.capture?.session?.path;
    const capture = isShown ? state.capture : await captureSession(state.context, this.sessionAt(transcript));
    if (capture) return { ...state, capture };
    throw new RelayError('no-session', `No agent has worked in ${this.options.name} yet, so there is nothing to send.`);
  }

  private sessionAt(transcript: string): Session {
    const session = this.offered.get(transcript);
    if (!session) throw new RelayError('unknown-session', `${transcript} is not a session of ${this.options.name}.`);
    return session;
  }

  private update(state: MonitorState): void {
    const before = this.state;
    this.state = state;
    if (state.capture?.session) this.offer(state.capture.session);
    this.error = this.reading = undefined;
    if (before && JSON.stringify(before.lastHandoff) !== JSON.stringify(state.lastHandoff)) {
      void this.options.editor.historyChanged();
    }
    this.lookAhead.follow(state).catch((error: unknown) => this.fail(error));
    this.timeline.follow(state);
    this.publish();
    this.teamNotices.look(state.context);
  }

  /** The monitor's state comes only once git has been read, and until then a click would act on the old one. */
  private tellOfLimit(capture: Capture, context: Context): void {
    const { state } = this;
    if (!state?.selected) {
      const shown = { ...capture, git: state?.capture?.git };
      this.state = { selected: false, consent: [], ...state, context, capture: shown };
      this.publish();
      // This need not be the newest session.
      this.monitor.refresh();
    }
    void this.options.editor.limitHit(this.noticeOf(capture, context));
  }

  private noteProgress(fraction: number): void {
    this.reading ??= { reportedMs: Date.now() };
    if (Date.now() - this.reading.reportedMs < PROGRESS_MS) return;
    this.reading = { reportedMs: Date.now(), fraction };
    this.publish();
  }

  private fail(error: unknown): void {
    const failure = failureOf(error);
    if (failure.message !== this.error?.message) void this.options.editor.log('error', failure.message);
    this.error = failure;
    this.reading = undefined;
    this.publish();
  }

  private noticeOf({ session, digest }: Capture, context: Context): LimitNotice {
    return {
      dir: this.options.dir,
      transcript: session && this.offer(session),
      agent: labelOf(session?.source.agent ?? ''),
      limit: limitView(digest.outline.limit ?? { kind: 'usage' }),
      mayAutomate: mayAutomate(context),
    };
  }

  private publish(): void {
    const { state, error, options } = this;
    const view: FolderView = {
      dir: options.dir,
      name: options.name,
      loading: !state && !error,
      progress: this.reading?.fraction,
      error,
      session: state && sessionView(state),
      ...this.dispatcher.view(state),
      trip: this.timeline.view(state, this.undoer.canRedo(state?.trip?.trip.id)),
      handingBack: this.wayBack.underWay,
      nextAgent: this.lookAhead.label,
      automatic: state && mayAutomate(state.context) ? state.consent.map(labelOf) : [],
    };
    const json = JSON.stringify(view);
    if (json !== this.published) void options.editor.folderChanged(view);
    this.published = json;
  }
}

function mayAutomate({ trusted, config }: Context): boolean {
  return trusted && config.autoHandoff;
}
