import { rmSync } from 'node:fs';
import type { Agent } from '../agents/agent';
import type { QuotaReading } from '../agents/integration';
import { AGENTS } from '../agents/registry';
import type { Context } from '../brief/context';
import { windowName } from '../session/window-name';
import { createPrivateFile, listFolder } from '../system/files';
import { statePath, type Host } from '../system/host';

type Account = Pick<Context, 'host' | 'config'>;

export interface QuotaWindow {
  /** Such as "5-hour" or "weekly". */
  window: string;
  /** 100 alone is no limit: with usage credits the work goes on. */
  usedPercent: number;
  resetsAt: string;
  /** At or past `warn_at_percent`. */
  low: boolean;
}

/** Its own figures are those of its fullest window. */
export interface Quota extends QuotaWindow {
  agent: string;
  label: string;
  readAt: string;
  ageMs: number;
  windows: QuotaWindow[];
}

export type QuotaWarning = Omit<Quota, 'windows'>;

/** A provider may state one window's reset a little differently from reply to reply. */
const RESET_DRIFT_MS = 10 * 60_000;

/** An agent with no reading, or whose windows have all passed, is left out. */
export async function readQuotas(account: Account, agents = AGENTS): Promise<Quota[]> {
  const now = account.host.now().getTime();
  const quotas = agents.map(async (agent) => {
    const reading = await readingOf(account.host, agent);
    const windows = reading ? runningWindows(reading, now, account.config.warnAtPercent) : [];
    const [fullest] = windows.toSorted((a, b) => b.usedPercent - a.usedPercent);
    if (!reading || !fullest) return [];
    const age = { readAt: new Date(reading.at).toISOString(), ageMs: Math.max(0, now - reading.at) };
    return [{ agent: agent.id, label: agent.label, ...fullest, ...age, windows }];
  });
  return (await Promise.all(quotas)).flat();
}

/** The low windows that nobody has warned of. Of any number of processes, one is given each. */
export function claimQuotaWarnings(host: Host, quotas: readonly Quota[]): QuotaWarning[] {
  return quotas.flatMap(({ windows, ...quota }) =>
    windows
      .filter((window) => window.low && claimWindow(host, quota.agent, window))
      .map((window) => ({ ...quota, ...window })),
  );
}

/** A change under one of these may bring a new reading. They may not exist yet. */
export async function quotaFolders(host: Host): Promise<string[]> {
  const meters = await Promise.all(AGENTS.flatMap(({ integration }) => integration?.meter?.() ?? []));
  return meters.map((meter) => meter.folder(host));
}

async function readingOf(host: Host, { integration }: Agent): Promise<QuotaReading | undefined> {
  const meter = await integration?.meter?.();
  try {
    return meter?.read(host);
  } catch {
    // An unreadable file gives no reading, and must not stop a status or a handoff.
    return undefined;
  }
}

/** With no reset time, nothing could tell when a figure has stopped being true. */
function runningWindows({ windows }: QuotaReading, now: number, warnAt: number): QuotaWindow[] {
  return windows.flatMap(({ minutes, usedPercent, resetsAt = 0 }) => {
    const reset = new Date(resetsAt * 1000);
    if (!(reset.getTime() > now) || usedPercent < 0) return [];
    return { window: windowName(minutes), usedPercent, resetsAt: reset.toISOString(), low: usedPercent >= warnAt };
  });
}

function claimWindow(host: Host, agent: string, { window, resetsAt }: QuotaWindow): boolean {
  const folder = ['quota-claims', `${agent}-${window}`];
  const reset = Date.parse(resetsAt);
  const claimed = listFolder(statePath(host, ...folder)).map(Number);
  if (claimed.some((earlier) => Math.abs(earlier - reset) < RESET_DRIFT_MS)) return false;
  for (const past of claimed.filter((earlier) => earlier < host.now().getTime())) {
    rmSync(statePath(host, ...folder, String(past)), { force: true });
  }
  return createPrivateFile(statePath(host, ...folder, String(reset)), '');
}
