import { basename, dirname, join, resolve } from 'node:path';
import { databaseStamp, SQLITE_SIGNATURE, withSnapshot } from '../../session/database/snapshot';
import { tablesIn } from '../../session/database/table';
import { readEdge } from '../../session/lines';
import { splitSessionPath, type SessionFile, type SessionHeader, type SessionSource } from '../../session/source';
import { listFolder } from '../../system/files';
import { homeFolder, type Host } from '../../system/host';
import { asNumber, asText, parseFields } from '../../system/json';
import { isoTime, sessionFile } from '../listing';

interface StoredSession extends SessionFile {
  parent?: string;
}

/** Builds from other release channels add the channel's name. */
const DATABASE_NAME = /^opencode(?:-[\w.-]+)?\.db$/;
const COLUMNS = ['id', 'parent_id', 'directory', 'time_created', 'time_updated'];
/** `opencode export` writes the session's own fields first. */
const EXPORT_OPENING = /^\s*\{\s*"info"\s*:\s*\{[^{}]*?"id"\s*:\s*"(ses[\w-]*)"/;
const OPENING_BYTES = 16_384;

const dataFolder = (host: Host): string => join(homeFolder(host, 'XDG_DATA_HOME', '.local', 'share'), 'opencode');

/** All of OpenCode's sessions are rows of one SQLite database. An export is one session in a JSON file. */
export const opencodeSource: SessionSource = {
  agent: 'opencode',
  folder: databaseFolder,
  files(host) {
    const folder = databaseFolder(host);
    return listFolder(folder)
      .filter((name) => isDatabase(host, name))
      .flatMap((name) => listable(join(folder, name)));
  },
  mayConcern: (host, _project, path) => isDatabase(host, basename(path).replace(/-wal$/, '')),
  header(file, id) {
    const opening = readEdge(file, 'start', OPENING_BYTES);
    if (!opening.startsWith(SQLITE_SIGNATURE)) return exportHeader(opening);
    const sessions = sessionsIn(file).sort((a, b) => b.modifiedMs - a.modifiedMs);
    const session = sessions.find((stored) => (id ? stored.id === id : !stored.parent));
    if (id && !session) throw new Error(`it holds no session ${id}`);
    return session && { ...session.header, id: session.id, path: session.path };
  },
  stamp: (path) => databaseStamp(splitSessionPath(path).file),
  reader: async (path) =>
    splitSessionPath(path).id === undefined
      ? (await import('./reader')).exportReader
      : (await import('./database-reader')).databaseReader,
  subagentFiles({ path }) {
    const { file, id } = splitSessionPath(path);
    return id ? sessionsIn(file).flatMap((stored) => (stored.parent === id ? stored.path : [])) : [];
  },
};

/** OPENCODE_DB names the database, by a path from the data folder. */
function databaseFolder(host: Host): string {
  const { OPENCODE_DB: named } = host.env;
  return named ? dirname(resolve(dataFolder(host), named)) : dataFolder(host);
}

function isDatabase({ env }: Host, name: string): boolean {
  return env.OPENCODE_DB ? name === basename(env.OPENCODE_DB) : DATABASE_NAME.test(name);
}

function listable(database: string): SessionFile[] {
  try {
    return sessionsIn(database).filter(({ parent }) => !parent);
  } catch {
    // It must not hide the other agents' sessions. Opening it in its turn meets the same error, and reports it.
    return sessionFile(basename(database), database);
  }
}

function sessionsIn(database: string): StoredSession[] {
  return withSnapshot(database, (snapshot) => tablesIn(snapshot)('session')?.rows(COLUMNS) ?? []).map((row) => {
    const [id = '', parent] = [asText(row.id), asText(row.parent_id)];
    return {
      id,
      parent,
      path: `${database}#${id}`,
      modifiedMs: asNumber(row.time_updated) ?? 0,
      header: { cwd: asText(row.directory), startedAt: isoTime(row.time_created), subagent: Boolean(parent) },
    };
  });
}

/** The fields are picked from the opening, since the whole of an export can be large. */
function exportHeader(opening: string): SessionHeader | undefined {
  const id = EXPORT_OPENING.exec(opening)?.[1];
  if (!id) return undefined;
  const [info = ''] = opening.split(/"messages"\s*:/, 1);
  const field = (name: string): unknown => {
    const member = new RegExp(String.raw`"${name}"\s*:\s*(?:"(?:[^"\\]|\\.)*"|\d+)`).exec(info)?.[0];
    return parseFields(`{${member ?? ''}}`)?.[name];
  };
  return {
    id,
    cwd: asText(field('directory')),
    startedAt: isoTime(field('created')),
    subagent: field('parentID') !== undefined,
  };
}
