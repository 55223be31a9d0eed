import { existsSync } from 'node:fs';
import { cacheEntry, type CacheEntry } from '../system/cache';
import type { Host } from '../system/host';
import type { SessionFile } from './source';

type Known = [modifiedMs: number, cwd: string];

/** Sessions that are in use keep changing, and a few are opened faster than the cache is written. */
const WORTH_SAVING = 20;

/**
 * Remembers the folders of sessions that were opened only to be passed over, since some agents file all projects'
 * sessions together. An entry lapses when its file changes: people who move a project edit the paths in its sessions.
 */
export class PassedOver {
  private readonly cache: CacheEntry<[path: string, Known][]>;
  private known = new Map<string, Known>();
  private added = 0;

  constructor(host: Host) {
    this.cache = cacheEntry(host, 'folders', 'sessions');
  }

  /** Empty for a session that is no project's. */
  folderOf({ path, modifiedMs }: SessionFile): string | undefined {
    const known = this.known.get(path);
    return known?.[0] === modifiedMs ? known[1] : undefined;
  }

  add({ path, modifiedMs }: SessionFile, cwd: string): void {
    // Most searches end at the first file, and need no cache.
    if (this.added++ === 0) this.known = new Map(this.cache.load());
    this.known.set(path, [modifiedMs, cwd]);
  }

  save(): void {
    if (this.added >= WORTH_SAVING) this.cache.save([...this.known].filter(([path]) => existsSync(path)));
  }
}
