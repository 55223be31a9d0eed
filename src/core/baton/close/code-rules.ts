import { posix } from 'node:path';
import { namesIn } from '../../system/git';
import { plural } from '../../system/text';
import { fromRoot } from '../specs/drift';
import { isSpecPath } from '../specs/files';
import type { Requirement } from '../specs/outline';
import { DONE } from '../specs/status';
import { fileOf, ownerOf, type Scope } from '../specs/sync';
import type { Workspace } from '../workspace';
import type { CodeState } from './code-changes';
import type { Problem } from './problem';

/** The rules that compare specs with code. docs/baton.md states them for users. */

export interface CheckedScope extends Scope {
  code?: CodeState;
}

/** Paths are from the root. */
interface Code {
  changed: string[];
  /** Every file that git knows of, by its name alone. */
  byName: Map<string, string[]>;
}

const NOT_CODE = /\.(?:md|markdown|rst|code-workspace)$|(?:^|\/)\.git(?:ignore|attributes)$/i;

export async function codeProblems(workspace: Workspace, scopes: CheckedScope[]): Promise<Problem[]> {
  const codes = new Map(await Promise.all(scopes.map(async (scope) => [scope, await codeOf(scope)] as const)));
  const problems: Problem[] = [];
  const [specified, accountedFor] = [new Set<Scope>(), new Set<Scope>()];
  for (const scope of scopes) {
    /** Where the code is that a spec describes. */
    const subjectsOf = (file: string): CheckedScope[] => {
      const dir = ownerOf(workspace, scope, file)?.dir;
      return scopes.filter((each) => dir === undefined || each.dir === dir);
    };
    const drifted = new Set(scope.drift.map(({ file }) => file));
    for (const file of drifted) for (const subject of subjectsOf(file)) accountedFor.add(subject);
    const done = doneBefore(scope);
    for (const spec of scope.specs) {
      const file = fileOf(scope, spec);
      const subjects = subjectsOf(file);
      for (const subject of subjects) specified.add(subject);
      const code = subjects.flatMap((subject) => codes.get(subject) ?? []);
      const before = scope.baseline.specs.get(spec.path);
      const records = before ? before.requirements() : [];
      const statuses = new Map(records?.map(({ key, status }) => [key, status]));
      const isComparable = records !== undefined;
      const { requirements, status } = spec.outline();
      for (const requirement of isComparable ? requirements : []) {
        const previous = statuses.get(requirement.key) ?? (done.has(requirement.hash) ? DONE : undefined);
        // Wrapping a paragraph anew can change its title, and so its key.
        const problem = requirementProblem(requirement, drifted.has(file) ? previous : requirement.status, code);
        if (problem) problems.push({ ...problem, file, line: requirement.line });
      }
      if (isComparable && requirements.length === 0 && status === DONE && before?.status !== DONE) {
        const problem = doneProblem('The spec', spec.text, code);
        if (problem) problems.push({ ...problem, file, line: 1 });
      }
    }
  }
  for (const [scope, code] of codes) {
    const [file, ...others] = code?.changed.filter((path) => !NOT_CODE.test(path)) ?? [];
    if (file === undefined || !specified.has(scope) || accountedFor.has(scope)) continue;
    const what = others.length > 0 ? `This and ${plural(others.length, 'other file')}` : 'This file';
    const message = `${what} changed since the last close, but no spec did.`;
    problems.push({ rule: 'code-without-spec', severity: 'warning', file, line: 1, message });
  }
  return problems;
}

type Finding = Omit<Problem, 'file' | 'line'>;

function requirementProblem(
  { title, status, body }: Requirement,
  previousStatus: string | undefined,
  code: Code[],
): Finding | undefined {
  if (status === DONE) return previousStatus === DONE ? undefined : doneProblem(`"${title}"`, body, code);
  const mayLag = status && status === previousStatus && code.some(({ changed }) => changed.length > 0);
  const touched = mayLag ? changedAmong(namedFiles(body, code), code) : undefined;
  if (touched === undefined) return undefined;
  const message = `${touched} changed since the last close, but "${title}" is still marked ${status}.`;
  return { rule: 'code-without-spec', severity: 'warning', message };
}

function doneProblem(subject: string, text: string, code: Code[]): Finding | undefined {
  if (code.length === 0) {
    const message = `${subject} is marked done. Without git, Relay cannot tell whether any code changed.`;
    return { rule: 'unchecked', severity: 'warning', message };
  }
  const named = namedFiles(text, code);
  const hasCode =
    named.length > 0
      ? changedAmong(named, code) !== undefined
      : code.some(({ changed }) => changed.some((path) => !NOT_CODE.test(path)));
  if (hasCode) return undefined;
  const lack = named.length > 0 ? `${named.slice(0, 3).join(', ')} did not change` : 'no code changed';
  const message = `${subject} is marked done, but ${lack} since the last close.`;
  return { rule: 'done-without-code', severity: 'error', message };
}

/** The hashes of the requirements that were done at the last close, so that one may move to another file. */
function doneBefore({ baseline }: Scope): Set<string> {
  const records = [...baseline.specs.values()].flatMap((spec) => spec.requirements() ?? []);
  return new Set(records.filter(({ status }) => status === DONE).map(({ hash }) => hash));
}

/** The files that a text names by the end of their path, such as `auth/login.ts`. */
function namedFiles(text: string, code: Code[]): string[] {
  const words = text.split(/[\s`"'()[\]<>,;:#*]+/).filter((word) => word.includes('.'));
  const paths = words.map((word) => word.replace(/^(?:\.{0,2}\/)+|[.!?]$/g, ''));
  return [...new Set(paths)].flatMap((path) =>
    code
      .flatMap(({ byName }) => byName.get(posix.basename(path)) ?? [])
      .filter((file) => `/${file}`.endsWith(`/${path}`)),
  );
}

function changedAmong(files: string[], code: Code[]): string | undefined {
  return files.find((file) => code.some(({ changed }) => changed.includes(file)));
}

async function codeOf({ code, prefix }: CheckedScope): Promise<Code | undefined> {
  if (!code) return undefined;
  const tracked = namesIn((await code.git(['ls-files', '-z'])) ?? '').filter((path) => !isSpecPath(path));
  const byName = new Map<string, string[]>();
  for (const path of new Set([...tracked, ...code.changed])) {
    const namesakes = byName.get(posix.basename(path)) ?? [];
    namesakes.push(fromRoot(prefix, path));
    byName.set(posix.basename(path), namesakes);
  }
  return { changed: code.changed.map((path) => fromRoot(prefix, path)), byName };
}
