import * as vscode from 'vscode';
import { describeProblem } from '../../core/baton/close/problem';
import { hasCode } from '../../core/system/errors';
import { pathWithin } from '../../core/system/project';
import { capped, lines, plural } from '../../core/system/text';
import { countProblems } from '../../protocol/baton';
import type { Services } from '../services';
import { ask, command, confirmQuietly, notify } from '../ui/messages';
import { showWork } from '../ui/progress';
import type { Closing } from './calls';
import { inView, repoFor } from './steps';

/** A dialog does not scroll on every platform. */
const MAX_LISTED = 5;

type Checked = Exclude<Closing, { outcome: 'closed' }>;

interface Target {
  root: string;
  repo: string;
}

/** Shows the check's result, and commits only on the user's word. */
export async function closeSession(services: Services): Promise<void> {
  const baton = await services.batons.require();
  const repo = await repoFor(baton, undefined, 'close');
  if (!repo) return;
  const checking = services.core.closeBaton(baton.root, { repo: repo.name, dryRun: true });
  await follow(services, { root: baton.root, repo: repo.name }, await inView(services, checking));
}

async function follow(services: Services, target: Target, closing: Closing): Promise<void> {
  if (closing.outcome === 'closed') {
    void notify('Information', [closing.summary, ...closing.notices].join(' '));
    return;
  }
  const stopped = closing.outcome === 'stopped';
  const showProblems = closing.problems.length > 0 && command('relay.baton.showProblems');
  const detail = describeCheck(closing, target.root);
  if (stopped) {
    await ask('Warning', `The check stops the close of ${target.repo}.`, detail, {
      'Show problems': showProblems,
      'Close anyway': () => commit(services, target, true),
    });
  } else {
    await ask('Information', `Close the session in ${target.repo}?`, detail, {
      'Commit and tag': () => commit(services, target, false),
      'Show problems': showProblems,
    });
  }
}

async function commit(services: Services, target: Target, override: boolean): Promise<void> {
  const { core } = services;
  try {
    // Git hooks can run for long, so this needs a Cancel.
    const closing = await showWork(core, 'Closing the session…', (work) =>
      inView(services, core.closeBaton(target.root, { repo: target.repo, override }, work)),
    );
    // A file can have changed while the dialog was open, so that the check now stops it.
    await follow(services, target, closing);
  } catch (error) {
    if (!hasCode(error, 'cancelled')) throw error;
    confirmQuietly('Cancelled. Nothing was closed.');
  }
}

function describeCheck({ problems, changedSpecs }: Checked, root: string): string {
  const list = (title: string, items: string[]): string =>
    lines(
      title,
      ...capped(
        items.map((item) => `• ${item}`),
        MAX_LISTED,
      ),
    );
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && pathWithin(root, uri.fsPath) !== undefined,
  );
  return [
    problems.length === 0
      ? 'The check passed.'
      : list(`The check found ${countProblems(problems)}:`, problems.map(describeProblem)),
    changedSpecs.length === 0
      ? 'No spec changed.'
      : list(`${plural(changedSpecs.length, 'spec')} changed:`, changedSpecs),
    unsaved.length > 0 && `Your unsaved edits in ${plural(unsaved.length, 'file')} are neither checked nor committed.`,
    "Only the baton's files and the specs are committed. Nothing is pushed.",
  ]
    .filter(Boolean)
    .join('\n\n');
}
