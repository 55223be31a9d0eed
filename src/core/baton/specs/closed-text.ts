import { join } from 'node:path';
import type { Context } from '../../brief/context';
import { isFile, writePrivateFile } from '../../system/files';
import { asFields, asText, parseFields, type Fields } from '../../system/json';
import { pathWithin } from '../../system/project';
import { readText } from '../../system/text-file';
import { commitOf, gitAt } from '../git';
import { repoAround } from '../repos';
import { openWorkspace, privatePath, scannerOf, type Workspace } from '../workspace';
import { baselineFile, firstBaseline, readBaseline, type Baseline } from './baseline';
import { specsIn, specsInCommit, wordingOf, type SpecFile } from './files';
import type { Scope } from './sync';

const COPIES = 'closed-specs.json';

/**
 * Git has no copy of a spec that is ignored or outside git. The last close's texts stay too, since this one may fail.
 * A spec with a secret gets no copy: a redacted one would show a change where there is none.
 */
export async function keepClosedTexts(workspace: Workspace, scopes: Scope[]): Promise<void> {
  const scanner = scannerOf(workspace);
  const copies = readCopies(workspace);
  const texts: Record<string, unknown> = {};
  for (const { specs, baseline } of scopes) {
    for (const { hash } of baseline.specs.values()) texts[hash] ??= asText(copies[hash]);
    for (const { hash, text } of specs) {
      if (hash in copies || (await scanner.scan(text)).length === 0) texts[hash] = text;
    }
  }
  writePrivateFile(privatePath(workspace, COPIES), JSON.stringify({ version: 1, texts }));
}

/**
 * A spec's text at the last close, for a diff with the file itself, and so not redacted. `file` is from the root.
 * Empty for a spec that is new since, and undefined when no copy is left.
 */
export async function specAtLastClose(context: Context, file: string): Promise<string | undefined> {
  const workspace = openWorkspace(context);
  const { root } = workspace;
  const dir = repoAround(workspace, join(root, file))?.dir ?? root;
  const path = pathWithin(dir, join(root, file)) ?? '';
  const baseline = readBaseline(root, dir) ?? (await firstBaseline(workspace, dir, specsIn(root, dir)));
  return baseline.specs.has(path) ? (await closedTexts(workspace, dir, baseline, [path])).get(path) : '';
}

/** Fills in the wording of each edited spec for which the baseline has only a hash. */
export async function recoverWordings(
  workspace: Workspace,
  dir: string,
  baseline: Baseline,
  specs: SpecFile[],
): Promise<void> {
  const paths = specs.flatMap(({ path, hash }) => {
    const before = baseline.specs.get(path);
    return before && before.wording === undefined && before.hash !== hash ? path : [];
  });
  if (paths.length === 0) return;
  for (const [path, text] of await closedTexts(workspace, dir, baseline, paths)) {
    const before = baseline.specs.get(path);
    if (before) before.wording = wordingOf(text);
  }
}

/** By path: from the copies, else from git. */
async function closedTexts(
  workspace: Workspace,
  dir: string,
  baseline: Baseline,
  paths: string[],
): Promise<Map<string, string>> {
  const copies = readCopies(workspace);
  const texts = new Map<string, string>();
  const missing = new Map(paths.map((path) => [path, baseline.specs.get(path)?.hash ?? '']));
  const take = (path: string, text: string | undefined): void => {
    if (text !== undefined && missing.delete(path)) texts.set(path, text);
  };
  for (const [path, hash] of missing) take(path, asText(copies[hash]));
  const git = gitAt(workspace, dir);
  if (missing.size === 0 || !git) return texts;
  const closing = await git(['log', '-1', '--format=%H', '--', baselineFile('.')]);
  for (const name of [closing?.trim() ?? '', baseline.commit, 'HEAD']) {
    const commit = missing.size > 0 && (await commitOf(git, name));
    for (const { path, hash, text } of commit ? await specsInCommit(git, commit, (each) => missing.has(each)) : []) {
      if (missing.get(path) === hash) take(path, text);
    }
  }
  return texts;
}

/** By hash. */
function readCopies(workspace: Workspace): Fields {
  const file = privatePath(workspace, COPIES);
  return asFields(isFile(file) ? parseFields(readText(file))?.texts : undefined);
}
