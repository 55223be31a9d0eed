import { readFileSync, rmSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from './errors';
import { listFolder, writePrivateFile } from './files';
import { randomId } from './ids';
import { isRunning } from './processes';

/**
 * Live processes make themselves known by a file each, named by process id. A dead one's file counts for nothing, so
 * none has to be taken over, and none needs a heartbeat or a signal handler.
 */
export interface Presence {
  file: string;
  role: string;
}

export function announce(folder: string, role: string, pid = process.pid): Presence {
  const file = join(folder, ownedName(pid));
  writePrivateFile(file, role);
  return { file, role };
}

export function withdraw({ file }: Presence): void {
  rmSync(file, { force: true });
}

export function present(folder: string): Presence[] {
  return sweepOrphans(folder).flatMap((file) => {
    try {
      return { file, role: readFileSync(file, 'utf8') };
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return [];
      throw error;
    }
  });
}

/** Runs `work` while no other process does so for this folder. Two that meet both step back, for a random time. */
export async function alone<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  for (;;) {
    const own = announce(folder, '');
    try {
      if (sweepOrphans(folder).length === 1) return await work();
    } finally {
      withdraw(own);
    }
    await sleep(10 + Math.random() * 40);
  }
}

/** A name for a file or folder that should not outlive this process. */
export function ownedName(pid = process.pid): string {
  return `${pid}-${randomId()}`;
}

/** Process ids start again at each boot, so one that was noted before it is now another's. */
export function hasRunSince(pid: number, notedMs: number): boolean {
  return notedMs > Date.now() - uptime() * 1000 - 60_000 && isRunning(pid);
}

/** Deletes what dead processes own in `folder`, and gives the paths of the rest. */
export function sweepOrphans(folder: string): string[] {
  return listFolder(folder).flatMap((name) => {
    const path = join(folder, name);
    if (!/^\d+-\w+$/.test(name)) return [];
    const madeMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (hasRunSince(Number.parseInt(name), madeMs)) return path;
    try {
      rmSync(path, { recursive: true, force: true });
    } catch (error) {
      // An agent's sandbox can read our state, and not change it.
      if (!hasCode(error, 'EROFS', 'EPERM', 'EACCES')) throw error;
    }
    return [];
  });
}
