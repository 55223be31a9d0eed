import { isTeamEntry, type Entry } from '../../ledger/entries';
import { entriesBefore } from '../../ledger/ledger';
import { authorOf } from '../../ledger/mail';
import { rewriteLedger, type Rewrite } from '../../ledger/rewrite';
import { HUMAN, type TeamEntry } from '../../ledger/team-entries';
import { isMail } from '../inboxes';
import { ledgerOf, type Place } from '../place';
import { isOpen, isPending, readProjectState } from '../state';

/** Both keep the handoffs, the workers' spend, unread mail, open tasks and pending proposals, of every named session. */

const RECENT_KEPT = 200;

/** Also keeps every artifact and proposal, the newest entries, and the user's mail, which briefs quote. */
export function compactLedger(place: Place, apply: boolean): Promise<Rewrite> {
  return shrink(place, apply, () => {
    const recent = new Set<string>();
    for (const [entry] of entriesBefore(ledgerOf(place))) {
      if (isTeamEntry(entry) && recent.add(entry.id).size === RECENT_KEPT) break;
    }
    return (entry) =>
      recent.has(entry.id) ||
      ['artifact', 'proposal'].includes(entry.type) ||
      (isMail(entry) && authorOf(entry) === HUMAN);
  });
}

export function clearLedger(place: Place, apply: boolean): Promise<Rewrite> {
  return shrink(place, apply, () => () => false);
}

function shrink(place: Place, apply: boolean, extra: () => (entry: TeamEntry) => boolean): Promise<Rewrite> {
  const plan = (): ((entry: Entry) => boolean) => {
    const isWanted = extra();
    const live = Object.values(readProjectState(place).teams).flatMap((team) =>
      team
        ? [...team.inbox.map(({ mail }) => mail), ...team.tasks.filter(isOpen), ...team.proposals.filter(isPending)]
        : [],
    );
    const kept = new Set(live.map(({ id }) => id));
    return (entry) => {
      if (!isTeamEntry(entry) || entry.type === 'job') return true;
      // What is kept needs its sequels, or a message that was read would be unread again.
      const isSequel = 'about' in entry && entry.about?.some((id) => kept.has(id));
      if (isSequel || isWanted(entry)) kept.add(entry.id);
      return kept.has(entry.id);
    };
  };
  return rewriteLedger(ledgerOf(place), plan, { apply, at: place.host.now() });
}
