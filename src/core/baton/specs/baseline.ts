import { join } from 'node:path';
import { redactData } from '../../secrets/redact-data';
import { asFields, asList, asText } from '../../system/json';
import { commitOf, gitAt } from '../git';
import { BATON_FOLDER } from '../root';
import { readJsonFile, textIn } from '../store/json-file';
import { scannerOf, type Workspace } from '../workspace';
import { hashOf, isSpecPath, SPECS_FOLDER, specsInCommit, wordingOf, type SpecFile } from './files';

/** What one folder's specs and code were at the last close. Drift is measured from here. */
export interface Baseline {
  /** Empty before the first commit, and outside git. */
  commit: string;
  /** The hash of each file that differed from `commit`, by the fingerprint of its path. */
  uncommitted: Map<string, string>;
  specs: Map<string, SpecRecord>;
}

export interface SpecRecord {
  hash: string;
  /** See `wordingOf`. A baseline need not have it. */
  wording?: string;
  status: string;
  /** Undefined when only the hash of the old text is known. */
  requirements(): RequirementRecord[] | undefined;
}

export interface RequirementRecord {
  key: string;
  hash: string;
  status: string;
  title: string;
}

export function baselineFile(dir: string): string {
  return join(dir, BATON_FOLDER, 'baseline.json');
}

export function recordOf(spec: SpecFile): SpecRecord {
  const { status, requirements } = spec.outline();
  return { hash: spec.hash, wording: wordingOf(spec.text), status, requirements: () => requirements };
}

export function readBaseline(root: string, dir: string): Baseline | undefined {
  const data = readJsonFile(root, baselineFile(dir))?.data;
  if (!data) return undefined;
  const specs = Object.entries(asFields(data.specs)).map(([path, value]): [string, SpecRecord] => {
    const { hash, wording, status, requirements } = asFields(value);
    const records: SpecRecord['requirements'] = () =>
      Array.isArray(requirements) ? requirements.map(requirementIn) : undefined;
    return [path, { hash: textIn(hash), wording: asText(wording), status: textIn(status), requirements: records }];
  });
  return {
    commit: textIn(data.commit),
    uncommitted: new Map(Object.entries(asFields(data.uncommitted)).map(([key, hash]) => [key, textIn(hash)])),
    specs: new Map(specs.filter(([path]) => isSpecPath(path) && !path.split('/').includes('..'))),
  };
}

/** One line for each spec, so that closes on two branches merge unless they changed the same one. */
export async function baselineText(workspace: Workspace, { commit, uncommitted, specs }: Baseline): Promise<string> {
  const titles = [...specs.values()].map((spec) => spec.requirements()?.map(({ title }) => title));
  const redacted = await redactData(scannerOf(workspace), titles);
  const lines = [...specs].map(([path, record], spec) => {
    const { hash, wording, status } = record;
    const rows = record
      .requirements()
      ?.map((each, index) => [each.key, each.hash, each.status, redacted[spec]?.[index]]);
    return `\n    ${JSON.stringify(path)}: ${JSON.stringify({ hash, wording, status, requirements: rows })}`;
  });
  return `{
  "version": 1,
  "commit": ${JSON.stringify(commit)},
  "uncommitted": ${JSON.stringify(Object.fromEntries(uncommitted))},
  "specs": {${lines.join(',')}
  }
}\n`;
}

/** Before the first close: the last commit, corrected by any hashes that the OpenCode Code Relay plugin left. */
export async function firstBaseline(workspace: Workspace, dir: string, present: SpecFile[]): Promise<Baseline> {
  const git = gitAt(workspace, dir);
  const commit = await commitOf(git);
  const committed = git && commit ? await specsInCommit(git, commit) : [];
  const specs = new Map(committed.map((spec) => [spec.path, recordOf(spec)]));
  const known = [...present, ...committed];
  const hashes = dir === workspace.root ? asFields(asFields(workspace.data.spec_sync).specs) : {};
  for (const [key, value] of Object.entries(hashes)) {
    if (/[:/\\]/.test(key)) continue;
    const [path, hash] = [`${SPECS_FOLDER}/${key}.md`, textIn(value)];
    const same = known.find((spec) => spec.path === path && spellingsOf(spec.text).map(hashOf).includes(hash));
    const nearest = { status: '', requirements: () => undefined, ...specs.get(path) };
    specs.set(path, same ? recordOf(same) : { ...nearest, hash, wording: undefined });
  }
  return { commit, uncommitted: new Map(), specs };
}

/** That plugin hashes line ends and a BOM too. */
function spellingsOf(text: string): string[] {
  return [text, text.replaceAll('\n', '\r\n')].flatMap((each) => [each, `\uFEFF${each}`]);
}

function requirementIn(row: unknown): RequirementRecord {
  const [key = '', hash = '', status = '', title = ''] = asList(row).map(textIn);
  return { key, hash, status, title };
}
