import { RELAY } from '../../ledger/team-entries';
import { markRead } from '../mail/unread';
import type { Place } from '../place';

/** Marks as read what Relay asked of the user about `subject`, which needs no answer any more. */
export function settleRequests(place: Place, subject: string): void {
  markRead(place, ({ by, text }) => by === RELAY && text.includes(subject));
}
