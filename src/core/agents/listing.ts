/** What the agents' sources have in common. It is loaded on every run, unlike the readers. */
import { statSync } from 'node:fs';
import type { SessionFile } from '../session/source';
import { hasCode } from '../system/errors';
import { readText } from '../system/text-file';

/** Nothing when the file is not there, or has gone since its folder was listed. */
export function sessionFile(id: string, path: string): SessionFile[] {
  try {
    return [{ id, path, modifiedMs: statSync(path).mtimeMs }];
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
    throw error;
  }
}

/** An agent that converts a session to a newer format or folder can leave the old copy behind. */
export function newestOfEach(files: SessionFile[]): SessionFile[] {
  const newest = new Map<string, SessionFile>();
  for (const file of files)
    if (file.modifiedMs >= (newest.get(file.id)?.modifiedMs ?? -Infinity)) newest.set(file.id, file);
  return [...newest.values()];
}

/** A small file that an agent keeps beside its sessions. Empty when it is not there. */
export function readSideFile(path: string): string {
  try {
    return readText(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return '';
    throw error;
  }
}

export function isoTime(epochMs: unknown): string | undefined {
  const time = new Date(typeof epochMs === 'number' ? epochMs : NaN);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}
