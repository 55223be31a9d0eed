import { isTeamEntry } from '../ledger/entries';
import { foldLedger, type Fold } from '../ledger/fold';
import type { Mail, MailState, ReceiptEntry, TeamEntry } from '../ledger/team-entries';
import { ledgerOf, teamOf, type Place } from './place';

export interface Unread {
  mail: Mail;
  state: Exclude<MailState, 'read' | 'removed'>;
  /** The newest one. */
  receipt?: Pick<ReceiptEntry, 'at' | 'route'>;
}

/** Of all named sessions. Couriers and hooks ask often, and should not pay for reading the board. */
const INBOX_FOLD: Fold<{ unread: Unread[] }> = {
  name: 'inboxes-1',
  start: () => ({ unread: [] }),
  apply(state, entry) {
    if (isTeamEntry(entry)) state.unread = inboxAfter(state.unread, entry);
  },
};

export function unreadOf(place: Place, agent: string): Unread[] {
  const team = teamOf(place);
  return foldLedger(ledgerOf(place), INBOX_FOLD).unread.filter(({ mail }) => mail.team === team && mail.to === agent);
}

export function isMail(entry: TeamEntry): entry is Mail {
  return entry.type === 'message' || (entry.type === 'task' && entry.kind !== 'opportunity');
}

/** A step of the team's fold too, so a change here needs a new name for both. */
export function inboxAfter(inbox: Unread[], entry: TeamEntry): Unread[] {
  const about = new Set('about' in entry ? entry.about : []);
  const changed = (unread: Unread): Unread | [] => {
    const { mail } = unread;
    if (!about.has(mail.id) || mail.team !== entry.team) return unread;
    if (entry.type === 'receipt') {
      const { state, at, route } = entry;
      return state === 'read' || state === 'removed' ? [] : { mail, state, receipt: { at, route } };
    }
    // Work that was called off, or that its owner found on the board, must not reach it later.
    const isMoot = entry.by === mail.to || ('outcome' in entry && entry.outcome === 'cancelled');
    return isMoot && mail.type === 'task' && unread.state === 'queued' ? [] : unread;
  };
  const after = about.size > 0 ? inbox.flatMap(changed) : inbox;
  if (isMail(entry)) after.push({ mail: entry, state: 'queued' });
  return after;
}
