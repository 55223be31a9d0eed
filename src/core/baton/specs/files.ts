import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isFile, isFolder } from '../../system/files';
import { namesIn } from '../../system/git';
import { randomId } from '../../system/ids';
import { plainText, readText } from '../../system/text-file';
import type { AskGit } from '../git';
import { realPathInside } from '../store/files';
import { outlineOf, type SpecOutline } from './outline';

export const SPECS_FOLDER = 'specs';

export interface SpecFile {
  /** From the folder that holds `specs`, with forward slashes. */
  path: string;
  text: string;
  hash: string;
  /** Parsed on first use, since a sync needs it only for the specs that changed. */
  outline(): SpecOutline;
}

export function isSpecPath(path: string): boolean {
  return path.startsWith(`${SPECS_FOLDER}/`) && /^[^/]+\/(?:[^/]+|.+\.spec)\.md$/i.test(path);
}

/** As the OpenCode Code Relay plugin hashes a spec. */
export function hashOf(content: string | Uint8Array): string {
  return createHash('sha1').update(content).digest('hex').slice(0, 12);
}

/** The same however the text is wrapped, indented or padded. A quote's marks and a table's rule move with that. */
export function wordingOf(text: string): string {
  const words = text
    .replace(/^[ \t>]+/gm, '')
    .replace(/-{4,}/g, '---')
    .replace(/\s+/g, ' ');
  // Chinese and Japanese wrap between any two characters.
  return hashOf(words.replace(/ (?=[|\u3000-\u9fff\uff00-\uffef])|(?<=[|\u3000-\u9fff\uff00-\uffef]) /g, '').trim());
}

/** Where a folder's specs really are, which a link or a submodule can put in another git repository. */
export function specsFolderOf(root: string, dir: string): string | undefined {
  return realPathInside(root, join(dir, SPECS_FOLDER));
}

/** In order of path. A link that leads out of the workspace is no spec. */
export function specsIn(root: string, dir: string): SpecFile[] {
  const walk = (folder: string): SpecFile[] =>
    readdirSync(join(dir, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return entry.name === 'node_modules' || entry.name === '.git' ? [] : walk(path);
      if (!isSpecPath(path)) return [];
      const file = entry.isFile() ? join(dir, path) : realPathInside(root, join(dir, path));
      return file !== undefined && (entry.isFile() || isFile(file)) ? specFile(path, readText(file)) : [];
    });
  const top = specsFolderOf(root, dir);
  return top !== undefined && isFolder(top) ? walk(SPECS_FOLDER).sort((a, b) => (a.path < b.path ? -1 : 1)) : [];
}

export async function specsInCommit(git: AskGit, commit: string, isWanted = isSpecPath): Promise<SpecFile[]> {
  // Each entry is "MODE TYPE ID\tPATH"; see git-ls-tree(1).
  const blobs = namesIn((await git(['ls-tree', '-r', '-z', commit, '--', SPECS_FOLDER])) ?? '').flatMap((entry) => {
    const [, id, path = ''] = /^100\d+ blob (\w+)\t(.+)$/s.exec(entry) ?? [];
    return isWanted(path) ? { id, path } : [];
  });
  if (blobs.length === 0) return [];
  const divider = randomId() + randomId();
  const output = await git(['cat-file', `--batch=${divider}`], blobs.map(({ id }) => `${id ?? ''}\n`).join(''));
  const texts = output?.split(`${divider}\n`).slice(1) ?? [];
  // Git ends each with a line feed of its own.
  return texts.map((text, index) => specFile(blobs[index]?.path ?? '', plainText(text.slice(0, -1))));
}

function specFile(path: string, text: string): SpecFile {
  let outline: SpecOutline | undefined;
  return { path, text, hash: hashOf(text), outline: () => (outline ??= outlineOf(text)) };
}
