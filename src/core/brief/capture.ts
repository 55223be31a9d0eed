import { SOURCES } from '../agents/registry';
import { DEFAULT_TURNS, digestFold, type Digest } from '../session/digest/digest';
import { subagentFold, type FileChange } from '../session/digest/work';
import { projectSessions, sessionByPrefix, sessionInFile } from '../session/find';
import { foldSession } from '../session/fold';
import type { Session } from '../session/source';
import { RelayError } from '../system/errors';
import type { Host } from '../system/host';
import type { Context } from './context';
import { readGitState, type GitState } from './git-state';
import { legOf, legsUpTo, type Leg } from './lineage';
import { withUsersMail } from './users-mail';

/** All that is known of a piece of work at one moment, already redacted. */
export interface Capture {
  /** Absent in a handoff from git state alone. */
  session?: Session;
  digest: Digest;
  /** Oldest first. `own` is this session's, and is among them. */
  legs: Leg[];
  own?: Leg;
  subagentEdits: FileChange[];
  git?: GitState;
  /** The turns that were damaged, or too long to read. */
  skipped: number[];
}

export interface CaptureOptions {
  turns?: number;
  /** Git state that the caller already has, or false for none. */
  git?: GitState | false;
  /** False leaves git's `diffSummary` empty. */
  diffSummary?: boolean;
}

export interface SessionChoice {
  /** The start of a session's id. */
  session?: string;
  transcript?: string;
}

export function namedSession(host: Host, { session, transcript }: SessionChoice): Session | undefined {
  if (transcript !== undefined) return sessionInFile(SOURCES, transcript);
  return session === undefined ? undefined : sessionByPrefix(host, SOURCES, session);
}

/** The project's newest session in which something was said. */
export async function captureNewest(context: Context, options: CaptureOptions = {}): Promise<Capture | undefined> {
  for (const session of projectSessions(context.host, SOURCES, context.project)) {
    const capture = await captureSession(context, session, options);
    if (holdsWork(capture)) return capture;
  }
  return undefined;
}

export function holdsWork({ digest, own }: Capture): boolean {
  const { turns, attempts, phase } = digest.outline;
  // An attempt that no model answered holds none of the work, which is still in the session before it.
  const stillborn = attempts.length === 1 && !attempts[0]?.answered && own?.messages.length === 0;
  return (turns > 0 || phase === 'stopped') && !stillborn;
}

export async function captureOrFail(
  context: Context,
  session: Session | undefined,
  options: CaptureOptions = {},
): Promise<Capture> {
  const capture = await (session ? captureSession(context, session, options) : captureNewest(context, options));
  if (capture) return capture;
  throw noSession(context);
}

export async function newestSession(context: Context): Promise<Session> {
  const session = (await captureNewest(context, { git: false }))?.session;
  if (session) return session;
  throw noSession(context);
}

function noSession(context: Context): RelayError {
  return new RelayError(
    'no-session',
    `No agent session was found for ${context.project.dir}. Work there with Claude Code or another agent first, or pick one from "relay sessions" with --session.`,
  );
}

export async function captureSession(
  context: Context,
  session: Session,
  { turns = DEFAULT_TURNS, git: known, diffSummary }: CaptureOptions = {},
): Promise<Capture> {
  // Git goes first, so that its processes run while the session is read.
  const [git, { state: digest, skipped }] = await Promise.all([
    known === undefined ? readGitState(context, session.startedAt, diffSummary) : known || undefined,
    foldSession(session, withUsersMail(context, session, digestFold(turns)), context),
  ]);
  const subagentEdits: FileChange[] = [];
  for (const path of session.source.subagentFiles?.(session, context.host) ?? []) {
    const { state } = await foldSession({ ...session, path }, subagentFold, { ...context, onProgress: undefined });
    subagentEdits.push(...Object.values(state.files));
  }
  const own = legOf(session, digest);
  return { session, digest, own, legs: legsUpTo(context, own, digest), subagentEdits, git, skipped };
}

export async function captureGitAlone(context: Context): Promise<Capture> {
  const git = await readGitState(context, undefined);
  if (!git?.ok) {
    throw new RelayError('no-session', `There is no git state to hand off in ${context.project.dir}.`);
  }
  return { digest: digestFold(0).start(), legs: [], subagentEdits: [], git, skipped: [] };
}
