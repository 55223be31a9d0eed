import type { MonitorState } from '../core/app/monitor';
import type { Capture } from '../core/brief/capture';
import { describeCost } from '../core/brief/cost';
import type { Handoff } from '../core/handoff/history';
import type { Step } from '../core/ledger/entries';
import type { ChainView, FolderView } from '../protocol/dashboard';
import { holderView } from './holder';

/** The ledger's last success while it bears on the session shown, else `own`, a chain that ended in this window. */
export function handoffView(
  state: Pick<MonitorState, 'context' | 'capture' | 'trip' | 'lastHandoff'>,
  own?: ChainView,
  tenantPid?: number,
): Pick<FolderView, 'chain' | 'holder'> {
  const { capture, lastHandoff, trip: progress } = state;
  // The trip tells the rest once the work is back.
  if (progress?.trip.returned && progress.trip.stints.at(-1)?.handoff.id === lastHandoff?.id) return {};
  const isCurrent = capture && lastHandoff?.success && bearsOn(lastHandoff, capture);
  return { chain: isCurrent ? chainView(lastHandoff.steps, false) : own, holder: holderView(state, tenantPid) };
}

export function chainView(steps: readonly Step[], running: boolean): ChainView {
  return {
    running,
    steps: steps.map(({ label, state, reason, at, ms, cost }) => ({
      label,
      state,
      reason,
      at,
      ms,
      // Until it has ended, the reason gives the estimate.
      cost: cost && ms !== undefined ? describeCost(cost) : undefined,
    })),
  };
}

/** Whether a handoff is the latest thing to have happened to this session, or is how the session began. */
function bearsOn({ source, outcome, at }: Handoff, { session, digest }: Capture): boolean {
  if (!session) return false;
  if (session.id === outcome?.session) return digest.outline.phase !== 'stopped';
  return session.id === source?.session && !activeSince({ digest }, Date.parse(at));
}

export function activeSince({ digest }: Pick<Capture, 'digest'>, ms: number): boolean {
  return Date.parse(digest.outline.lastAt ?? '') > ms;
}
