import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { RelayError } from '../system/errors';
import type { Host } from '../system/host';
import { pathWithin, workingTreeOf, type Project } from '../system/project';
import { asTime } from './events';
import { unreadable } from './fold';
import { PassedOver } from './folders';
import { splitSessionPath, type Session, type SessionFile, type SessionSource } from './source';

export interface Candidate extends SessionFile {
  source: SessionSource;
}

/** Newest first. No conversation is read. */
export function candidates(host: Host, sources: readonly SessionSource[], project?: Project): Candidate[] {
  const all: Candidate[] = [];
  for (const source of sources)
    for (const { id, path, modifiedMs, header } of source.files(host, project))
      all.push({ id, path, modifiedMs, header, source });
  return all.sort((a, b) => b.modifiedMs - a.modifiedMs);
}

/** Undefined for a file that holds no session yet. */
export function openCandidate(candidate: Candidate): Session | undefined {
  try {
    const header = candidate.header ?? candidate.source.header(candidate.path);
    return header && { ...candidate, ...header, id: candidate.id, startedAt: asTime(header.startedAt) };
  } catch (cause) {
    if (!existsSync(candidate.path)) return undefined;
    throw unreadable(candidate.path, cause);
  }
}

/** The project's own sessions, newest first, opened only as they are asked for. */
export function* projectSessions(host: Host, sources: readonly SessionSource[], project: Project): Generator<Session> {
  const above: Session[] = [];
  const kinships = new Map<string, ReturnType<typeof kinshipOf>>();
  const kinshipTo = (cwd: string): ReturnType<typeof kinshipOf> => {
    if (!kinships.has(cwd)) kinships.set(cwd, cwd ? kinshipOf(host, project, cwd) : undefined);
    return kinships.get(cwd);
  };
  const passedOver = new PassedOver(host);
  let found = false;
  try {
    for (const candidate of candidates(host, sources, project)) {
      const known = passedOver.folderOf(candidate);
      if (known !== undefined && !kinshipTo(known)) continue;
      const session = found ? openOlder(candidate) : openCandidate(candidate);
      if (!session) continue;
      const cwd = session.subagent ? '' : (session.cwd ?? '');
      const kinship = kinshipTo(cwd);
      if (!kinship && !candidate.header) passedOver.add(candidate, cwd);
      if (kinship === 'above') above.push(session);
      if (kinship !== 'own') continue;
      found = true;
      yield session;
    }
  } finally {
    passedOver.save();
  }
  // Outside git nothing marks a project's top, so it is the nearest folder above that has sessions.
  const nearest = Math.max(...above.map(({ cwd = '' }) => cwd.length));
  if (!found) yield* above.filter(({ cwd = '' }) => cwd.length === nearest);
}

/** An unreadable file that could be the newest session is an error. One behind it may be any project's, and is not. */
function openOlder(candidate: Candidate): Session | undefined {
  try {
    return openCandidate(candidate);
  } catch (error) {
    if (error instanceof RelayError) return undefined;
    throw error;
  }
}

/** How the folder that a session started in relates to a project. A sibling in one repository is another project. */
export function kinshipOf(host: Host, project: Project, sessionCwd: string): 'own' | 'above' | undefined {
  const cwd = realPathOf(sessionCwd);
  const wayDown = pathWithin(cwd, project.dir);
  if (wayDown === '') return 'own';
  // A session started in the home folder, or above it, says nothing about any one project.
  const holdsHome = (folder: string): boolean =>
    dirname(folder) === folder || pathWithin(folder, host.home) !== undefined;
  if (wayDown !== undefined && holdsHome(cwd)) return undefined;
  if (!project.inGit) return wayDown === undefined ? undefined : 'above';
  const inLine = wayDown !== undefined || (pathWithin(project.dir, cwd) !== undefined && !holdsHome(project.dir));
  return inLine && workingTreeOf(cwd) === project.root ? 'own' : undefined;
}

export function sessionByPrefix(host: Host, sources: readonly SessionSource[], prefix: string): Session {
  const wanted = prefix.trim().toLowerCase();
  const matches = candidates(host, sources).filter(({ id }) => wanted && id.toLowerCase().startsWith(wanted));
  const exact = matches.filter(({ id }) => id.toLowerCase() === wanted);
  const [match, ...others] = exact.length > 0 ? exact : matches;
  if (!match)
    throw new RelayError(
      'unknown-session',
      `No session id starts with "${prefix}". Run "relay sessions" to list them.`,
    );
  if (others.length > 0) {
    const list = [match, ...others].slice(0, 20).map(({ id, path }) => `\n  ${id}  ${path}`);
    throw new RelayError(
      'ambiguous-session',
      `"${prefix}" fits ${others.length + 1} sessions. Give more of the id, or the file with --transcript:${list.join('')}`,
    );
  }
  const session = openCandidate(match);
  if (!session) throw new RelayError('no-session', `Session ${match.id} holds no conversation yet.`);
  return session;
}

export function sessionInFile(sources: readonly SessionSource[], file: string): Session {
  const path = resolve(file);
  try {
    const { file: container, id } = splitSessionPath(path);
    const stats = statSync(container);
    if (!stats.isFile()) throw new Error('it is not a file');
    for (const source of sources) {
      const header = source.header(container, id);
      if (!header) continue;
      const name = header.id && /^[\w.:-]+$/.test(header.id) ? header.id : basename(path, extname(path));
      return { path, ...header, id: name, startedAt: asTime(header.startedAt), modifiedMs: stats.mtimeMs, source };
    }
    throw new Error('it holds no conversation of an agent that Relay knows');
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
