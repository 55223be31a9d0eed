import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { findAtStart, type Line } from '../../session/lines';
import type { Session, SessionFile, SessionHeader, SessionSource } from '../../session/source';
import { listFolder } from '../../system/files';
import { homeFolder, type Host } from '../../system/host';
import { asText, isFields, parseFields, type Fields } from '../../system/json';
import { isRunning } from '../../system/processes';
import { ancestors, withoutLongPrefix, type Project } from '../../system/project';
import { textIfAny } from '../../system/text-file';

const EXTENSION = '.jsonl';
const MAX_FOLDER_NAME = 200;

const configFolder = (host: Host): string => homeFolder(host, 'CLAUDE_CONFIG_DIR', '.claude');
const projectsFolder = (host: Host): string => join(configFolder(host), 'projects');
export const statusFolder = (host: Host): string => join(configFolder(host), 'sessions');
const isSubagentFile = (name: string): boolean => name.startsWith('agent-') && name.endsWith(EXTENSION);

export const claudeSource: SessionSource = {
  agent: 'claude',
  folder: projectsFolder,
  files(host, project) {
    const root = projectsFolder(host);
    const mayHold = project ? folderFilter(host, project) : () => true;
    return listFolder(root)
      .filter(mayHold)
      .flatMap((name) => sessionFilesIn(join(root, name)));
  },
  mayConcern(host, project, path) {
    const [folder = '', , side = 'subagents'] = relative(projectsFolder(host), path).split(sep);
    return folder === '' || (folderFilter(host, project)(folder) && side === 'subagents');
  },
  header(path) {
    let withoutCwd: SessionHeader | undefined;
    const header = findAtStart(path, (line) => {
      const found = headerIn(line);
      withoutCwd ??= found;
      return found?.cwd === undefined ? undefined : found;
    });
    return header ?? withoutCwd;
  },
  reader: async () => (await import('./reader')).claudeReader,
  subagentFiles,
  activity,
};

/**
 * Claude names a folder after the launch directory, with a dash for all but letters and digits, and a hash past 200
 * characters. That loses information, so this only narrows the search: each file's own `cwd` decides.
 */
function folderFilter(host: Host, project: Project): (name: string) => boolean {
  const encode = (path: string): string =>
    withoutLongPrefix(path)
      .replace(/[^A-Za-z0-9]/g, '-')
      .slice(0, MAX_FOLDER_NAME)
      .toLowerCase();
  const own = encode(project.dir);
  const above = new Set(ancestors(project.dir).map(encode));
  return (name) => {
    const folder = name.slice(0, MAX_FOLDER_NAME).toLowerCase();
    return above.has(folder) || folder.startsWith(`${own}-`) || name === host.env.CLAUDE_CODE_PROJECT_DIR_NAME;
  };
}

function sessionFilesIn(folder: string): SessionFile[] {
  return listFolder(folder).flatMap((name) => {
    if (!name.endsWith(EXTENSION) || isSubagentFile(name)) return [];
    const path = folder + sep + name;
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? { id: name.slice(0, -EXTENSION.length), path, modifiedMs: stats.mtimeMs } : [];
  });
}

function headerIn(line: Line): SessionHeader | undefined {
  const record = line.parse();
  if (!record) return undefined;
  const isMessage = (record.type === 'user' || record.type === 'assistant') && isFields(record.message);
  if (!isMessage && !('parentUuid' in record)) return undefined;
  return {
    id: asText(record.sessionId),
    cwd: asText(record.cwd),
    startedAt: asText(record.timestamp),
    subagent: record.isSidechain === true && record.agentId !== undefined,
  };
}

function subagentFiles({ path, id, subagent, startedAt }: Session): string[] {
  if (subagent) return [];
  const folder = dirname(path);
  const filesIn = (dir: string): string[] =>
    listFolder(dir)
      .filter(isSubagentFile)
      .map((name) => join(dir, name));
  const own = [...new Set([basename(path, EXTENSION), basename(id)])].map((name) => join(folder, name, 'subagents'));
  if (own.some(existsSync)) return own.flatMap(filesIn);
  // Version 2.0 kept them beside the sessions, where only their records tell whose they are.
  const startedMs = Date.parse(startedAt ?? '') || 0;
  return filesIn(folder).filter((file) => statSync(file).mtimeMs >= startedMs && claudeSource.header(file)?.id === id);
}

/** Each running Claude keeps a status file, which outlives a killed process and goes when one exits. */
export function openStatuses(host: Host): Fields[] {
  const folder = statusFolder(host);
  return listFolder(folder)
    .filter((name) => /^\d+\.json$/.test(name) && isRunning(Number.parseInt(name)))
    .map((name) => parseFields(textIfAny(join(folder, name)) ?? '') ?? {});
}

export function statusesOf(host: Host, { id }: Session): Fields[] {
  return openStatuses(host).filter(({ sessionId }) => sessionId === id);
}

function activity(host: Host, session: Session): 'busy' | 'idle' | undefined {
  const open = statusesOf(host, session);
  if (open.length === 0) return undefined;
  return open.some((status) => status.status === 'busy') ? 'busy' : 'idle';
}
