import { readFileSync } from 'node:fs';
import { writePrivateFile } from './files';
import { statePath, type Host } from './host';
import { fingerprint } from './ids';

export interface CacheEntry<Value> {
  /** Nothing if it is missing, damaged, or saved under another key or by another build. */
  load(): Value | undefined;
  save(value: Value): void;
}

/** A disposable JSON file about `subject`. `key` names all else that the value depends on. */
export function cacheEntry<Value>(host: Host, folder: string, subject: string, key = ''): CacheEntry<Value> {
  const file = statePath(host, 'cache', folder, `${fingerprint(subject)}.json`);
  const fullKey = `${__CORE_HASH__} ${key}`;
  return {
    load() {
      try {
        const saved = JSON.parse(readFileSync(file, 'utf8')) as { key: string; value: Value };
        return saved.key === fullKey ? saved.value : undefined;
      } catch {
        // It is made again.
        return undefined;
      }
    },
    save(value) {
      const json = JSON.stringify({ key: fullKey, value });
      try {
        writePrivateFile(file, json);
      } catch {
        // A read-only sandbox or a full disk only makes the next run slower.
      }
    },
  };
}
