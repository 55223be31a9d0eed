import { HUMAN, type Mail } from '../../ledger/team-entries';
import { RelayError } from '../../system/errors';
import type { Unread } from '../inboxes';
import { PAIR } from '../pair/agents';
import type { Place } from '../place';
import { recordFact } from '../record';
import { readTeam } from '../state';
import { settleAll } from './inbox';

/** The inboxes as the user sees and clears them. */

/** `ids` may be the starts of ids. Without any, it is all that is unread. */
export async function findUnread(
  place: Place,
  { ids = [], to }: { ids?: readonly string[]; to?: string },
): Promise<Unread[]> {
  const members = new Set([...PAIR, HUMAN, ...readTeam(place).inbox.map(({ mail }) => mail.to)]);
  if (to !== undefined && !members.has(to))
    throw new RelayError('usage', `"${to}" has no inbox. Choose from ${[...members].join(', ')}.`);
  await settleAll(place);
  const inbox = readTeam(place).inbox.filter(({ mail }) => to === undefined || mail.to === to);
  if (ids.length === 0) return inbox;
  return ids.map((given) => {
    const start = given.trim().toLowerCase();
    const [found, other] = inbox.filter(({ mail }) => start && mail.id.startsWith(start));
    if (found && !other) return found;
    throw new RelayError('usage', `${found ? 'More than one' : 'No'} unread message has an id that starts "${given}".`);
  });
}

/** Of the mail that waits for the user. */
export function markRead(place: Place, isWanted: (mail: Mail) => boolean = () => true): void {
  const about = readTeam(place).inbox.flatMap(({ mail }) => (mail.to === HUMAN && isWanted(mail) ? mail.id : []));
  if (about.length > 0) recordFact(place, { type: 'receipt', by: HUMAN, about, state: 'read' });
}

/** Takes mail out of the inboxes, by the user's choice. It stays in the ledger. */
export function removeMail(place: Place, unread: readonly Unread[]): void {
  const about = unread.map(({ mail }) => mail.id);
  if (about.length > 0) recordFact(place, { type: 'receipt', by: HUMAN, about, state: 'removed' });
}
