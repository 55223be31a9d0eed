import { existsSync } from 'node:fs';
import { cacheEntry, type CacheEntry } from '../system/cache';
import type { Host } from '../system/host';
import type { SessionFile } from './source';

type Known = [modifiedMs: number, cwd: string];

/** Fewer files are opened faster than the cache is read or written. */
const WORTH_CACHING = 100;

/**
 * Remembers the folders of sessions that were opened only to be passed over, since some agents file all projects'
 * sessions together. An entry lapses when its file changes: people who move a project edit the paths in its sessions.
 */
export class PassedOver {
  private readonly cache: CacheEntry<[path: string, ...Known][]>;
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
    this.known.set(path, [modifiedMs, cwd]);
    if (++this.added !== WORTH_CACHING) return;
    for (const [file, ms, folder] of this.cache.load() ?? [])
      if (!this.known.has(file)) this.known.set(file, [ms, folder]);
  }

  save(): void {
    if (this.added < 2 * WORTH_CACHING) return;
    this.cache.save([...this.known].filter(([path]) => existsSync(path)).map(([path, known]) => [path, ...known]));
  }
}
