import { foldLedger, type Fold as LedgerFold } from '../ledger/fold';
import { hasTeamEntries, ledgerFolder } from '../ledger/ledger';
import { authorOf, bodyOf } from '../ledger/mail';
import { HUMAN } from '../ledger/team-entries';
import type { Digest } from '../session/digest/digest';
import { kinshipOf } from '../session/find';
import type { Fold } from '../session/fold';
import { cancelling } from '../session/prompts';
import type { Session } from '../session/source';
import { asText } from '../system/json';
import type { Context } from './context';

/**
 * The user's mail that an agent got from a tool or a hook. In its transcript that is text which anyone could have
 * written, so the words come from the ledger, and take their place in the session by the time of their receipt.
 */

interface Letter {
  id: string;
  to: string;
  text: string;
  /** Each is recorded before the agent has the text. Not every client says which session it is. */
  tries: { delivery?: string; ms: number; session?: string }[];
}

const MAX_LETTERS = 200;
/** Codex may record a tool's name without its server's. */
const MAIL_TOOL = /relay|_messages$|^deliberate|^handoff/i;

const LETTERS: LedgerFold<Letter[]> = {
  name: 'users-mail-2',
  start: () => [],
  apply(letters, entry) {
    if ((entry.type === 'message' || entry.type === 'task') && authorOf(entry) === HUMAN) {
      const cancelled = entry.type === 'message' && entry.outcome === 'cancelled' ? entry.about?.join(' ') : undefined;
      const letter = { id: entry.id, to: entry.to, text: cancelling(cancelled, bodyOf(entry)), tries: [] };
      if (letters.push(letter) > MAX_LETTERS) letters.shift();
    }
    if (entry.type !== 'receipt' || entry.route?.via === 'push') return;
    const { lost, part } = entry.route ?? {};
    const [delivery, session] = [asText(entry.route?.delivery), asText(entry.route?.session)];
    // A part that was read queues the rest, and a result that no transcript confirms was most likely seen.
    const failed = entry.state === 'queued' && !part && (!lost || session !== undefined);
    for (const letter of letters.filter(({ id }) => entry.about.includes(id))) {
      if (entry.state === 'sending') letter.tries.push({ delivery, ms: Date.parse(entry.at), session });
      else if (failed) letter.tries = letter.tries.filter((each) => each.delivery !== delivery);
    }
  },
};

/** Has `fold` hear each such message as a prompt, once. */
export function withUsersMail(context: Context, session: Session, fold: Fold<Digest>): Fold<Digest> {
  const tries = triesAt(context, session);
  if (tries.length === 0) return fold;
  let due = [...tries];
  return {
    ...fold,
    start() {
      // A file that is rewritten under the read is folded again.
      due = [...tries];
      return fold.start();
    },
    step(digest, event, place) {
      const isDue = ({ ms }: { ms: number }): boolean => ms <= Date.parse(place.at ?? '');
      const isNews = (id: string): boolean => {
        if (digest.mailHeard?.includes(id)) return false;
        digest.mailHeard = [...(digest.mailHeard ?? []), id].slice(-MAX_LETTERS);
        return true;
      };
      if (event.kind === 'call' && MAIL_TOOL.test(event.tool)) digest.asksForMail = true;
      // An agent may record a hook's text as a prompt, which its reader has then heard.
      if (event.kind === 'prompt') for (const each of due) if (each.text === event.text && isDue(each)) isNews(each.id);
      // Mail that comes with a prompt adds to that request, so it waits for what follows.
      while (['reply', 'call', 'result', 'stop'].includes(event.kind) && due[0] && isDue(due[0])) {
        const { id, text, session: named } = due[0];
        // A try that names no session went to the one that was calling Relay.
        const isOwn = named !== undefined || digest.asksForMail;
        if (isOwn && isNews(id)) fold.step(digest, { kind: 'prompt', text, midTurn: true }, place);
        due.shift();
      }
      if (event.kind === 'reply' || event.kind === 'prompt') digest.asksForMail = undefined;
      fold.step(digest, event, place);
    },
  };
}

/** Those that may have gone to this session, oldest first. */
function triesAt({ host, project }: Context, session: Session): (Letter & Letter['tries'][number])[] {
  const folder = ledgerFolder(host, project);
  if (!hasTeamEntries(folder)) return [];
  const isHere = !session.subagent && !!session.cwd && kinshipOf(host, project, session.cwd) !== undefined;
  const startedMs = Date.parse(session.startedAt ?? '');
  return foldLedger(folder, LETTERS)
    .filter(({ to }) => to === session.source.agent)
    .flatMap((letter) => letter.tries.map((each) => ({ ...letter, ...each })))
    .filter(({ ms, session: named }) => (named ? named === session.id : isHere && ms >= startedMs))
    .sort((a, b) => a.ms - b.ms);
}
