import { join, sep } from 'node:path';
import { findAtStart, type Line } from '../../session/lines';
import type { Session, SessionFile, SessionHeader, SessionSource } from '../../session/source';
import { listFolder } from '../../system/files';
import { homeFolder, type Host } from '../../system/host';
import { asFields, asText, type Fields } from '../../system/json';
import { newestOfEach, sessionFile } from '../listing';
import { compressedLines, isCompressed } from './compressed';

const ROLLOUT = /^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?(.+)\.jsonl(?:\.zst)?$/;

const DAY_MS = 24 * 3_600_000;

const inHome = (host: Host, name: string): string => join(homeFolder(host, 'CODEX_HOME', '.codex'), name);
const sessionsFolder = (host: Host): string => inHome(host, 'sessions');
const bothFolders = (host: Host): string[] => [sessionsFolder(host), inHome(host, 'archived_sessions')];

/** Codex files its sessions by date, so only a file's first line tells its project. */
export const codexSource: SessionSource = {
  agent: 'codex',
  folder: sessionsFolder,
  // The user has put an archived session away, so it can be listed and named, but is never taken for the current one.
  files: (host, project) => rolloutsUnder(project ? [sessionsFolder(host)] : bothFolders(host)),
  mayConcern: () => true,
  header(path) {
    const meta = metaOf(path);
    return meta && headerIn(meta);
  },
  subagentFiles,
  async reader(path) {
    const { codexReader, compressedReader } = await import('./reader');
    return isCompressed(path) ? compressedReader : codexReader;
  },
};

/** `wanted` is asked of each name, and of what the names in each folder of a year, month or day begin with. */
function rolloutsUnder(folders: string[], wanted: (start: string) => boolean = () => true): SessionFile[] {
  const files: SessionFile[] = [];
  const visit = (folder: string, start: string): void => {
    for (const name of wanted(start) ? listFolder(folder) : []) {
      const id = wanted(name) && ROLLOUT.exec(name)?.[1];
      if (id) files.push(...sessionFile(id, folder + sep + name));
      else if (/^\d+$/.test(name)) visit(folder + sep + name, `${start}-${name}`);
    }
  };
  for (const folder of folders) visit(folder, 'rollout');
  return newestOfEach(files);
}

/** A subagent has a rollout like any other, whose first line names its parent. Only the session's own days are opened. */
function subagentFiles(session: Session, host: Host): string[] {
  const startedMs = Date.parse(session.startedAt ?? '') || 0;
  // Names hold local times.
  const [first, last] = [nameAt(startedMs - DAY_MS), nameAt(session.modifiedMs + DAY_MS)];
  const others = rolloutsUnder(bothFolders(host), (start) => start >= first.slice(0, start.length) && start <= last)
    .filter(({ id, modifiedMs }) => id !== session.id && modifiedMs >= startedMs)
    .map((file) => ({ ...file, parent: parentOf(file.path) }));
  const family = new Map([[session.id, session.path]]);
  // The loop also visits what it adds, which finds the subagents of subagents.
  for (const member of family.keys()) {
    for (const { id, path, parent } of others) if (parent === member) family.set(id, path);
  }
  return [...family.values()].slice(1);
}

function nameAt(ms: number): string {
  return `rollout-${new Date(ms).toISOString().slice(0, 13)}`;
}

function parentOf(path: string): string | undefined {
  try {
    const spawn = asFields(asFields(metaOf(path)?.source).subagent).thread_spawn;
    return asText(asFields(spawn).parent_thread_id);
  } catch {
    // It may be any project's, so it must not stop this one's handoff.
    return undefined;
  }
}

function metaOf(path: string): Fields | undefined {
  if (!isCompressed(path)) return findAtStart(path, metaIn, 1);
  const [first] = compressedLines(path);
  return first && metaIn(first);
}

function metaIn(line: Line): Fields | undefined {
  const record = line.parse();
  return record?.type === 'session_meta' ? { timestamp: record.timestamp, ...asFields(record.payload) } : undefined;
}

function headerIn(meta: Fields): SessionHeader {
  return {
    id: asText(meta.id),
    cwd: asText(meta.cwd),
    startedAt: asText(meta.timestamp),
    subagent: meta.thread_source === 'subagent' || 'subagent' in asFields(meta.source),
  };
}
