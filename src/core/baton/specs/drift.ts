import type { Scanner } from '../../secrets/finding';
import { redactData } from '../../secrets/redact-data';
import { keepHead } from '../../system/text';
import type { Baseline, RequirementRecord, SpecRecord } from './baseline';
import { wordingOf, type SpecFile } from './files';
import type { Requirement } from './outline';

export type Change = 'added' | 'changed' | 'removed';

export interface RequirementDrift {
  title: string;
  /** `status` when that alone changed. */
  change: Change | 'status';
  /** Empty when it has no marker. */
  status: string;
  /** Present when the status changed. */
  previousStatus?: string;
  /** Absent once it is removed. */
  line?: number;
}

export interface SpecChange {
  /** From the workspace's root, with forward slashes. */
  file: string;
  change: Change;
}

export interface SpecDrift extends SpecChange {
  intent: string;
  status: string;
  previousStatus?: string;
  requirements: RequirementDrift[];
}

export const INTENT_LENGTH = 120;

/** Hashes tell that a spec changed. How it changed takes a parse, which waits until someone asks. */
export interface Drifted extends SpecChange {
  before?: SpecRecord;
  spec?: SpecFile;
}

/** `prefix` is the way from the root to the folder that holds `specs`. */
export function driftedIn(prefix: string, specs: SpecFile[], baseline: Baseline): Drifted[] {
  const present = new Set(specs.map(({ path }) => path));
  const edited = specs.flatMap((spec): Drifted | [] => {
    const before = baseline.specs.get(spec.path);
    if (before && saysTheSame(before, spec)) return [];
    return { file: fromRoot(prefix, spec.path), change: before ? 'changed' : 'added', before, spec };
  });
  const removed = [...baseline.specs]
    .filter(([path]) => !present.has(path))
    .map(([path, before]): Drifted => ({ file: fromRoot(prefix, path), change: 'removed', before }));
  return [...edited, ...removed];
}

/** Whitespace counts only where it makes or unmakes a requirement or a status. */
export function saysTheSame(before: SpecRecord, spec: SpecFile): boolean {
  if (before.hash === spec.hash) return true;
  if (before.wording !== wordingOf(spec.text)) return false;
  const statuses = (parts: { status: string }[]): string => parts.map(({ status }) => status).join();
  const now = spec.outline();
  return statuses([before, ...(before.requirements() ?? [])]) === statuses([now, ...now.requirements]);
}

export function fromRoot(prefix: string, path: string): string {
  return prefix ? `${prefix}/${path}` : path;
}

/** Down to the requirement. Redacted, and only then cut. */
export async function explainDrift(scanner: Scanner, drifted: Drifted[]): Promise<SpecDrift[]> {
  const explained = await redactData(scanner, drifted.map(explain));
  for (const drift of explained) {
    drift.intent = keepHead(drift.intent, INTENT_LENGTH);
    for (const requirement of drift.requirements) requirement.title = keepHead(requirement.title, INTENT_LENGTH);
  }
  return explained;
}

function explain({ file, change, before, spec }: Drifted): SpecDrift {
  const { intent = '', status = before?.status ?? '', requirements = [] } = spec?.outline() ?? {};
  const old = before ? before.requirements() : [];
  return {
    file,
    change,
    intent,
    ...statusChange(old && before, status),
    requirements: old ? compare(old, requirements) : [],
  };
}

export function describeChange({ change, status, previousStatus }: SpecDrift | RequirementDrift): string {
  const move = previousStatus === undefined ? status : `${previousStatus || 'no status'} → ${status || 'no status'}`;
  return [change !== 'status' && change, change !== 'removed' && move].filter(Boolean).join(', ');
}

/** A Markdown list item, with one below it for each requirement. */
export function describeDrift(drift: SpecDrift): string {
  const head = `- ${drift.file} (${describeChange(drift)})${drift.intent && `: ${drift.intent}`}`;
  return [head, ...drift.requirements.map((each) => `  - ${each.title} (${describeChange(each)})`)].join('\n');
}

function compare(before: RequirementRecord[], now: Requirement[]): RequirementDrift[] {
  const unmatched = new Map(before.map((record) => [record.key, record]));
  const edited = now.flatMap(({ key, hash, title, status, line }): RequirementDrift | [] => {
    const old = unmatched.get(key);
    unmatched.delete(key);
    if (old?.hash === hash && old.status === status) return [];
    const change = !old ? 'added' : old.hash === hash ? 'status' : 'changed';
    return { title, change, ...statusChange(old, status), line };
  });
  const removed = [...unmatched.values()].map(({ title, status }) => ({ title, change: 'removed' as const, status }));
  return [...edited, ...removed];
}

function statusChange(
  before: Pick<SpecRecord, 'status'> | undefined,
  status: string,
): Pick<SpecDrift, 'status' | 'previousStatus'> {
  return before && before.status !== status ? { status, previousStatus: before.status } : { status };
}
