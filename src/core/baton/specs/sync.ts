import { redactData } from '../../secrets/redact-data';
import { pathWithin } from '../../system/project';
import { capped, keepHead } from '../../system/text';
import type { Repo } from '../repos';
import type { Writes } from '../store/files';
import { partOf } from '../store/relay-file';
import type { SpecPart } from '../store/state-file';
import { scannerOf, type Workspace } from '../workspace';
import { baselineFile, baselineText, firstBaseline, readBaseline, type Baseline } from './baseline';
import { recoverWordings } from './closed-text';
import { describeDrift, driftedIn, explainDrift, fromRoot, INTENT_LENGTH, type Drifted } from './drift';
import { SPECS_FOLDER, specsIn, type SpecFile } from './files';

/** A folder that can hold specs: the root, or a repository's. */
export interface Scope {
  dir: string;
  /** From the root. Empty for the root itself. */
  prefix: string;
  specs: SpecFile[];
  baseline: Baseline;
  baselineIsStored: boolean;
  drift: Drifted[];
}

/** RESUME.md is for reading, so it lists this many of each. `status --json` lists all. */
export const MAX_LISTED = 40;
const STORED_CHANGE = { added: 'added', changed: 'modified', removed: 'removed' };

/** Changes nothing. */
export async function readScopes(workspace: Workspace): Promise<Scope[]> {
  const { root, repos } = workspace;
  return Promise.all(
    [...new Set([root, ...repos.flatMap(({ dir }) => dir ?? [])])].map(async (dir) => {
      const specs = specsIn(root, dir);
      const stored = readBaseline(root, dir);
      const baseline = stored ?? (await firstBaseline(workspace, dir, specs));
      await recoverWordings(workspace, dir, baseline, specs);
      const prefix = pathWithin(root, dir) ?? '';
      return { dir, prefix, specs, baseline, baselineIsStored: !!stored, drift: driftedIn(prefix, specs, baseline) };
    }),
  );
}

/** Notes the result in relay.json, and stores each new baseline, so that a later commit cannot hide drift. */
export async function recordSync(workspace: Workspace, scopes: Scope[], writes: Writes): Promise<void> {
  const keyOf = ({ prefix }: Scope, file: string): string =>
    (prefix && `${prefix}:`) + file.slice(fromRoot(prefix, SPECS_FOLDER).length + 1, -'.md'.length);
  const fresh = scopes.filter(({ baselineIsStored }) => !baselineIsStored);
  // A first baseline needs git, and the hashes that this would replace.
  if (fresh.length > 0 && !workspace.context.trusted) return;
  for (const { dir, baseline } of fresh) writes.set(baselineFile(dir), await baselineText(workspace, baseline));
  Object.assign(partOf(workspace.data, 'spec_sync'), {
    last_sync: workspace.now,
    drift: scopes.flatMap((scope) =>
      scope.drift.map(({ file, change }) => `${keyOf(scope, file)} (${STORED_CHANGE[change]})`),
    ),
    specs: Object.fromEntries(
      scopes.flatMap((scope) => scope.specs.map((spec) => [keyOf(scope, fileOf(scope, spec)), spec.hash])),
    ),
  });
}

export function fileOf({ prefix }: Scope, { path }: SpecFile): string {
  return fromRoot(prefix, path);
}

/** Whose spec a file is: its repository's, or at the root the one that it is named for. Otherwise all share it. */
export function ownerOf({ repos }: Workspace, { dir, prefix }: Scope, file: string): Repo | undefined {
  if (prefix) return repos.find((repo) => repo.dir === dir);
  const name = file.split('/')[1]?.replace(/(?:\.spec)?\.md$/i, '');
  return repos.find((repo) => repo.name.toLowerCase() === name?.toLowerCase());
}

export async function specPartOf(workspace: Workspace, scopes: Scope[], repo: Repo): Promise<SpecPart> {
  const concerns = (scope: Scope, file: string): boolean => (ownerOf(workspace, scope, file) ?? repo) === repo;
  // The root comes first among the scopes, and a repository's own specs matter more.
  const ownFirst = scopes.toReversed();
  const drift = ownFirst.flatMap((scope) => scope.drift.filter(({ file }) => concerns(scope, file)));
  const specs = ownFirst.flatMap((scope) =>
    scope.specs.map((spec) => ({ spec, file: fileOf(scope, spec) })).filter(({ file }) => concerns(scope, file)),
  );
  const summaries = specs.slice(0, MAX_LISTED).map(({ spec, file }) => {
    const { intent, requirements } = spec.outline();
    return { file, intent, requirements: requirements.map(({ title, status }) => ({ title, status })) };
  });
  const intents = (await redactData(scannerOf(workspace), summaries)).map(({ file, intent, requirements }) => {
    const titles = requirements.map(({ title, status }) => keepHead(title, 60) + (status && ` (${status})`));
    const listed = titles.length > 0 ? `\n  Requirements: ${keepHead(titles.join('; '), 400)}` : '';
    return `- ${file}: ${keepHead(intent, INTENT_LENGTH)}${listed}`;
  });
  const explained = await explainDrift(scannerOf(workspace), drift.slice(0, MAX_LISTED));
  return {
    spec_intent: capped(intents, MAX_LISTED, specs.length),
    spec_drift: capped(explained.map(describeDrift), MAX_LISTED, drift.length),
  };
}
