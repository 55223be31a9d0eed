import { existsSync, readFileSync } from 'node:fs';
import type { Capture } from '../brief/capture';
import type { Context } from '../brief/context';
import type { LimitEntry, Step } from '../ledger/entries';
import { appendEntry, ledgerFolder } from '../ledger/ledger';
import type { Limit } from '../session/outline';
import type { Session } from '../session/source';
import { claimOnce, claimPath, isClaimed } from '../system/claims';
import { createPrivateFile, writePrivateFile } from '../system/files';
import { fingerprint } from '../system/ids';
import { isRunning } from '../system/processes';
import { treeStatePath } from '../system/project';
import { lastHandoff } from './history';

/** A limit that a session's last turn ended in. */
export interface Stoppage {
  /** The same for each record of one limit, however often the user retries. */
  key: string;
  session: Session;
  limit: Limit;
}

export function stoppageOf({ session, digest }: Capture): Stoppage | undefined {
  const { limit, phase } = digest.outline;
  if (!session || !limit || phase !== 'stopped') return undefined;
  return { key: fingerprint(`${session.id} ${limit.firstTurn} ${limit.resetsAt ?? limit.kind}`), session, limit };
}

/** Stays the same until the session does more work. A retry that meets the same limit is no work. */
export function pointOf(capture: Capture): string {
  return stoppageOf(capture)?.key ?? String(capture.digest.outline.turns);
}

/** True for exactly one of any number of windows, watchers and hooks. */
export function claim(
  context: Context,
  { key, session, limit }: Stoppage,
  action: LimitEntry['action'],
  owner = '',
): boolean {
  const { host, project } = context;
  if (!claimOnce(context, `${key}.${action}`, owner)) return false;
  const what = { agent: session.source.agent, session: session.id, kind: limit.kind };
  appendEntry(ledgerFolder(host, project), { type: 'limit', at: host.now().toISOString(), key, ...what, action });
  return true;
}

/** For an automatic handoff. The claim names this process until it is settled, and can be taken over once. */
export function claimAutomatic(context: Context, stoppage: Stoppage): boolean {
  if (claim(context, stoppage, 'handoff', String(process.pid))) return true;
  return isUnattended(context, stoppage) && claimOnce(context, `${stoppage.key}.takeover`);
}

export function settleClaim(context: Context, { key }: Stoppage): void {
  writePrivateFile(claimPath(context, `${key}.handoff`), '');
}

/** Nobody has claimed its handoff, or the supervisor that did died before any agent had the work. */
export function isUnattended(context: Context, { key }: Stoppage): boolean {
  const file = claimPath(context, `${key}.handoff`);
  if (!existsSync(file)) return true;
  const owner = Number(readFileSync(file, 'utf8'));
  if (!owner || isRunning(owner) || isClaimed(context, `${key}.takeover`)) return false;
  const last = lastHandoff(context);
  // A hold with no process on record is that of a launch whose end nobody saw.
  const isOver = ({ state, holds, pid }: Step): boolean =>
    state === 'skipped' || (state === 'failed' && (!holds || !!pid));
  return last?.source?.point !== key || last.steps.every(isOver);
}

/** One account's limit stops all its sessions, but a working tree can have only one new owner. */
export function claimTree({ host, project }: Context, { session, limit }: Stoppage): boolean {
  if (!limit.resetsAt) return true;
  const file = treeStatePath(host, project, 'claims', fingerprint(`${session.source.agent} ${limit.resetsAt}`));
  return createPrivateFile(file, session.id) || readFileSync(file, 'utf8') === session.id;
}
