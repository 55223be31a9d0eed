import { labelOf } from '../agents/registry';
import { capped, cleanText, plural, preview } from '../system/text';
import type { Added } from './add';
import type { Closed } from './close/close';
import { describeProblem, type Problem } from './close/problem';
import type { Initialised } from './init';
import { RELAY_FILE } from './root';
import type { Saved, Switched } from './save';
import { describeDrift, type SpecDrift } from './specs/drift';
import { MAX_LISTED } from './specs/sync';
import type { BatonView, RepoView } from './view';

/** Each result in words, for the CLI and for an agent's tools alike. */

type Line = string | false | undefined;

export function initReport({ root, projectContext, repos }: Initialised): string {
  return lines(
    `Created ${RELAY_FILE} in ${root}.`,
    `Repositories: ${repos.map(({ name, path }) => (name === path ? name : `${name} (${path})`)).join(', ')}`,
    projectContext
      ? `Context: ${projectContext}`
      : `No README or manifest describes the project. Set project_context in ${RELAY_FILE}.`,
  );
}

export function saveReport({ repo, holder, session, resumeFile, drift, explained, notices }: Saved): string {
  const source = session
    ? `with notes from ${labelOf(session.agent)} session ${session.id.slice(0, 8)}`
    : 'with no agent session to read';
  return lines(
    `Saved ${repo}, ${source}: ${resumeFile}`,
    holder !== repo && `The baton stays with ${holder}.`,
    ...notices,
    ...driftLines(explained, drift.length),
  );
}

export function switchHeadline({ repo, left }: Switched): string {
  return `${left ? `Saved ${left}. ` : ''}The baton is with ${repo}.`;
}

export function switchReport(switched: Switched): string {
  return lines(switchHeadline(switched), ...switched.notices, `\n${switched.resume}`);
}

export function addHeadline({ source, repo, newThreads }: Added): string {
  return `Added ${source} to ${repo}, with ${plural(newThreads, 'new open thread')}.`;
}

export function addReport(added: Added): string {
  return lines(addHeadline(added), ...added.notices);
}

export function statusReport(view: BatonView): string {
  const { root, projectContext, holder, repos, blockers, openThreads, specs, drift, problems, updatedAt } = view;
  return lines(
    ...view.notices,
    `Workspace: ${root}`,
    projectContext && `Context: ${preview(projectContext, 200)}`,
    `Baton: ${holder ?? 'nobody holds it'}`,
    ...repos.flatMap(repoLines),
    blockers.length > 0 && `Blockers: ${preview(blockers.join('; '), 400)}`,
    openThreads.length > 0 && `Open threads: ${openThreads.length}`,
    `Specs: ${specs.length > 0 ? capped(specs, 10).join(', ') : 'none'}`,
    ...driftLines(drift),
    ...problemLines(problems),
    updatedAt && `Updated: ${updatedAt}`,
  );
}

/** `override` is how the reader would give one. */
export function closeReport(closed: Closed, override: string): string {
  const { outcome, repo, problems, drift, commits, tag, leftOut, notices, nextStep } = closed;
  const check = [...notices, ...problemLines(problems), ...driftLines(drift)];
  if (outcome === 'stopped') return lines(...check, `Nothing was closed. Fix the errors, or ${override}.`);
  if (outcome === 'checked') return lines(...check, 'A close would go ahead. Nothing was changed.');
  return lines(
    ...check,
    `Closed ${repo}${problems.some(({ severity }) => severity === 'error') ? ', overriding the errors' : ''}.`,
    ...commits.map(
      ({ path, hash, files }) =>
        `Committed ${plural(files.length, 'file')}${path === '.' ? '' : ` in ${path}`} as ${hash.slice(0, 12)}.`,
    ),
    tag ? `Tagged ${tag}. Nothing was pushed.` : 'No commit was made.',
    ...leftOutLines(leftOut),
    `\n${nextStep ?? ''}`,
  );
}

export function leftOutLines(leftOut: Closed['leftOut']): string[] {
  const why = { ignored: 'being git-ignored', 'outside-git': 'being in no git repository' };
  return Object.entries(why).flatMap(([reason, words]) => {
    const files = leftOut.filter((each) => each.reason === reason).map(({ file }) => file);
    return files.length === 0 ? [] : `Not committed, ${words}: ${capped(files, 10).join(', ')}`;
  });
}

function repoLines({
  name,
  path,
  holdsBaton,
  phase,
  confidence,
  handoffCount,
  next,
  blockers,
  debts,
}: RepoView): Line[] {
  const facts = [
    phase ? preview(phase, 60) : 'no phase',
    `confidence ${confidence}/5`,
    handoffCount > 0 && plural(handoffCount, 'handoff'),
    path === undefined && 'no folder',
  ];
  return [
    `${holdsBaton ? '*' : ' '} ${name}: ${facts.filter(Boolean).join(', ')}`,
    next && `    Next: ${preview(next, 100)}`,
    blockers.length > 0 && `    Blockers: ${preview(blockers.join('; '), 200)}`,
    debts.length > 0 && `    Debts: ${preview(debts.join('; '), 200)}`,
  ];
}

function driftLines(drift: SpecDrift[], count = drift.length): string[] {
  if (count === 0) return ['Spec drift: none'];
  return [`Spec drift: ${plural(count, 'spec')}`, ...capped(drift.map(describeDrift), MAX_LISTED, count)];
}

function problemLines(problems: Problem[]): string[] {
  if (problems.length === 0) return ['Check: passed'];
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  const counts = `Check: ${plural(errors, 'error')}, ${plural(problems.length - errors, 'warning')}`;
  return [counts, ...capped(problems.map(describeProblem), MAX_LISTED)];
}

function lines(...parts: Line[]): string {
  return cleanText(parts.filter(Boolean).join('\n'));
}
