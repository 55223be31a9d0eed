import { lstatSync, statSync, type Stats } from 'node:fs';

/** Changes whenever the file does. */
export function stampOf(path: string): string {
  return stampIn(statSync(path));
}

/** The same for a link itself, and empty where nothing can be seen. */
export function entryStampOf(path: string): string {
  try {
    return stampIn(lstatSync(path));
  } catch {
    return '';
  }
}

function stampIn({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}
