import { labelOf } from '../core/agents/registry';
import { readHistory } from '../core/handoff/history';
import { TIME_SAVED_METHOD, type Stats } from '../core/handoff/stats';
import type { Host } from '../core/system/host';
import { openProject } from '../core/system/project';
import { dollars, plural } from '../core/system/text';
import type { HistoryItem, StatsView } from '../protocol/stats';

const HISTORY_LENGTH = 50;

export function statsView(stats: Stats, history: HistoryItem[]): StatsView {
  const { total, successful, failed, averageMs, usd, unpriced, timeSavedMs, days, agents } = stats;
  const known = dollars(usd);
  return {
    total,
    successful,
    failed,
    averageMs: averageMs ?? undefined,
    cost: unpriced > 0 ? `${known}, and ${plural(unpriced, 'call')} of unknown price` : known,
    timeSaved: { ms: timeSavedMs, method: TIME_SAVED_METHOD },
    days,
    agents: agents.map((tally) => ({
      label: labelOf(tally.agent),
      successful: tally.successful,
      failed: tally.failed,
    })),
    history,
  };
}

export function historyOf(host: Host, dir: string): HistoryItem[] {
  return readHistory({ host, project: openProject(dir) }, HISTORY_LENGTH).map(
    ({ id, at, outcome, success, task, briefFile }) => ({
      id,
      at,
      agent: outcome && outcome.state !== 'skipped' ? outcome.label : 'No agent',
      success,
      task,
      hasBrief: briefFile !== undefined,
    }),
  );
}
