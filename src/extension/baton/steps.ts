import * as vscode from 'vscode';
import { RelayError } from '../../core/system/errors';
import type { BatonSummary, RepoCard } from '../../protocol/baton';
import type { Services } from '../services';
import { confirmQuietly, notify } from '../ui/messages';
import { pick } from '../ui/pick';
import type { Done } from './calls';

/** What the baton's commands share. */

/** The worker refuses too. This spares the user the questions that come before. */
export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new RelayError('untrusted', 'Relay does not change the baton until you trust this folder.');
  }
}

/** The one that a page named, else the holder, else the user's choice. */
export async function repoFor({ repos }: BatonSummary, named: unknown, verb: string): Promise<RepoCard | undefined> {
  const known = repos.find(({ name }) => name === named) ?? repos.find(({ holdsBaton }) => holdsBaton);
  return known ?? pickRepo(repos, `Select the repository to ${verb}`);
}

/** Does not ask when there is only one. */
export async function pickRepo(repos: RepoCard[], placeHolder: string): Promise<RepoCard | undefined> {
  if (repos.length === 0) throw new RelayError('no-baton', 'The baton lists no repository yet. Save it first.');
  if (repos.length === 1) return repos[0];
  const choices = repos.map((repo) => ({
    value: repo,
    label: repo.name,
    description: [repo.holdsBaton && 'holds the baton', repo.phase].filter(Boolean).join(' · '),
    detail: repo.next || undefined,
    icon: 'repo',
  }));
  return pick(placeHolder, choices);
}

/** Shows progress in the view until it is up to date with the result. */
export async function inView<Result>({ batons }: Services, work: Promise<Result>): Promise<Result> {
  const shown = work.finally(() => batons.refresh());
  return vscode.window.withProgress({ location: { viewId: 'relay.baton' } }, () => shown);
}

export async function change(services: Services, work: Promise<Done>): Promise<void> {
  const { summary, notices } = await inView(services, work);
  if (notices.length === 0) confirmQuietly(summary);
  else void notify('Warning', [summary, ...notices].join(' '));
}
