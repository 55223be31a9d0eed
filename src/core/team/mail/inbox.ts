import { existsSync, statSync } from 'node:fs';
import { builtInAgent } from '../../agents/registry';
import { entriesBefore } from '../../ledger/ledger';
import { type Mail, type MailState } from '../../ledger/team-entries';
import { mailMark } from '../../session/prompts';
import { lastRecords } from '../../session/tail';
import { randomId } from '../../system/ids';
import { alone } from '../../system/presence';
import { isRunning } from '../../system/processes';
import { projectStatePath } from '../../system/project';
import { unreadOf, type Unread } from '../inboxes';
import { seatsOf } from '../pair/members';
import { ledgerOf, type Place } from '../place';
import { recordFact } from '../record';
import { readTeam } from '../state';
import { transcriptOf } from './activity';
import { partThatFits, renderEnvelope, sizeOf, type Doubt, type Envelope, type Part } from './envelope';

/**
 * Mail leaves an inbox in three steps: `sending` before the try, `delivered` once the agent's program has it, and `read`
 * once its mark shows in the transcript. A delivery that never shows is called off, and its mail is queued again.
 */

export interface Taker {
  agent: string;
  via: 'push' | 'hook' | 'tool';
  /** Absent where no transcript will show the delivery. Handing it over then counts as reading it. */
  session?: string;
  transcript?: string;
  lagMs?: number;
}

export interface Parcel {
  text: string;
  mails: readonly Mail[];
  /** Call it once the text has been handed over, or could not be. */
  handed(ok: boolean): void;
}

interface Route extends Taker {
  delivery: string;
  pid: number;
  /** The transcript's size before the try. */
  offset: number;
  part?: Part;
  /** It was given up with no word of its fate, so its text may have been seen, or may still turn up. */
  lost?: boolean;
}

interface Portion {
  /** By `sizeOf`. */
  room: number;
  /** How the first mail goes if it does not fit. Default: it stays. */
  ifTooLong?: 'whole' | 'in-parts';
  only?: (mail: Mail) => boolean;
}

type Verdict = [route: Route, about: string[], state: MailState];

/** How long a session that is not in a turn may take to show a delivery. */
const GRACE_MS = 5000;

export const isQueued = ({ state }: Unread): boolean => state === 'queued';

/** Part of it has been handed over, and the rest can follow once that has shown. */
export const isBetweenParts = (unread: Unread): boolean => !isQueued(unread) && partOf(unread)?.until !== undefined;

/** Takes the oldest queued mail that fits. */
export async function takeMail(place: Place, taker: Taker, portion: Portion): Promise<Parcel | undefined> {
  if (unreadOf(place, taker.agent).length === 0) return undefined;
  const replyTool = (await builtInAgent(taker.agent)?.live?.())?.replyTool ?? 'reply';
  await settleMail(place, taker.agent);
  // Where hooks run, they stop a stray copy, and must not wait for this.
  const isClear = taker.via === 'hook' ? () => true : await withdrawStrays(place, taker.agent);
  return amongTakers(place, () => {
    const envelope = pack(unreadOf(place, taker.agent).filter(isQueued).filter(isClear), replyTool, portion);
    const { delivery, mails, part } = envelope;
    if (mails.length === 0) return undefined;
    const offset = taker.transcript ? (statSync(taker.transcript, { throwIfNoEntry: false })?.size ?? 0) : 0;
    const route: Route = { ...taker, delivery, pid: process.pid, offset, part };
    const about = mails.map(({ id }) => id);
    receipt(place, route, about, 'sending');
    const outcome = taker.session ? 'delivered' : 'read';
    const handed = (ok: boolean): void => receipt(place, route, about, ok ? outcome : 'queued');
    return { text: renderEnvelope(envelope), mails, handed };
  });
}

/** Learns from the transcripts what became of the deliveries to one agent. */
export async function settleMail(place: Place, agent: string): Promise<void> {
  if (deliveriesTo(place, agent).size === 0) return;
  const live = await builtInAgent(agent)?.live?.();
  const hasShown = ({ session, transcript, offset, delivery }: Route): boolean => {
    const file = session && (transcript ?? transcriptOf(place, agent, session)?.path);
    if (!file || !existsSync(file)) return false;
    const mark = mailMark(delivery);
    return lastRecords(file, offset).some((record) => live?.isShown(record) && JSON.stringify(record).includes(mark));
  };
  const verdicts = (): Verdict[] =>
    [...deliveriesTo(place, agent).values()].flatMap(({ route, unread, about }): Verdict[] => {
      const isOverdue = !isQueued(unread) && isLost(place, route, unread);
      return hasShown(route)
        ? [[route, about, 'read']]
        : isOverdue
          ? [[{ ...route, lost: true }, about, 'queued']]
          : [];
    });
  if (verdicts().length > 0) await amongTakers(place, () => verdicts().forEach((each) => receipt(place, ...each)));
}

/** A push that lagged and was called off still lies in a queue. Gives a test for mail that has no such copy left. */
async function withdrawStrays(place: Place, agent: string): Promise<(unread: Unread) => boolean> {
  const withdrawn = new Set<string>();
  for (const { route } of deliveriesTo(place, agent).values()) {
    if (!isStray(route)) continue;
    await withdraw(place, route);
    withdrawn.add(route.delivery);
  }
  return (unread) => {
    const route = routeOf(unread);
    return !route || !isStray(route) || withdrawn.has(route.delivery);
  };
}

const isStray = ({ lost, lagMs }: Route): boolean => !!lost && !!lagMs;

async function withdraw({ host, project }: Place, { agent: id, session, delivery }: Route): Promise<void> {
  const agent = builtInAgent(id);
  const live = await agent?.live?.();
  if (!agent || !live?.withdraw || !session) return;
  const [{ openContext }, { setupFor }] = await Promise.all([
    import('../../brief/context'),
    import('../../handoff/roster'),
  ]);
  const context = await openContext(host, project.dir, { despiteConfig: true });
  await live.withdraw(setupFor(context, agent), session, mailMark(delivery));
}

/** For whoever shows the inboxes, since a session that has not joined has no courier to do it. */
export async function settleAll(place: Place): Promise<void> {
  const awaited = readTeam(place).inbox.filter(({ receipt }) => receipt);
  for (const agent of new Set(awaited.map(({ mail }) => mail.to))) await settleMail(place, agent);
}

/** A pushed text can turn up after Relay gave it up, as when an old session is resumed. */
export function wasCalledOff(place: Place, delivery: string): boolean {
  for (const [entry] of entriesBefore(ledgerOf(place), undefined, (line) => line.includes(delivery))) {
    if (entry.type === 'receipt' && entry.route?.delivery === delivery) return entry.state === 'queued';
  }
  return false;
}

function pack(queued: Unread[], replyTool: string, { room, ifTooLong, only }: Portion): Envelope {
  const doubts = new Map(queued.map((unread) => [unread.mail.id, doubtOf(unread)]));
  let packed: Envelope = { delivery: randomId(), mails: [], left: queued.length, replyTool, doubts };
  for (const unread of queued.filter(({ mail }) => only?.(mail) ?? true)) {
    const from = partOf(unread)?.from;
    const next = { ...packed, mails: [...packed.mails, unread.mail], left: packed.left - 1 };
    if (from) next.part = { from };
    const fits = sizeOf(renderEnvelope(next)) <= room;
    if (fits && !from) packed = next;
    // A part travels alone.
    else if (packed.mails.length > 0) break;
    else if (fits || ifTooLong === 'whole') return next;
    else return ifTooLong ? { ...next, part: partThatFits(next, room) } : packed;
  }
  return packed;
}

const routeOf = ({ receipt: last }: Unread): Route | undefined => last?.route as Route | undefined;
const partOf = (unread: Unread): Part | undefined => routeOf(unread)?.part;

function doubtOf(unread: Unread): Doubt | undefined {
  const route = routeOf(unread);
  if (!route?.lost) return undefined;
  // A client can end its server as soon as it has the result, which leaves the same trace as a result that was lost.
  return route.via === 'tool' && !route.session && !route.part ? 'likely-seen' : 'may-repeat';
}

function isLost(place: Place, { agent, session, lagMs = 0, pid }: Route, { state, receipt: last }: Unread): boolean {
  if (state === 'sending' && isRunning(pid)) return false;
  if (!session) return true;
  const seat = seatsOf(place, agent).find((each) => each.session === session);
  const quietMs = place.host.now().getTime() - Math.max(Date.parse(last?.at ?? ''), seat?.sinceMs ?? 0);
  return seat?.state !== 'busy' && quietMs > GRACE_MS + lagMs;
}

function deliveriesTo(place: Place, agent: string): Map<string, { route: Route; unread: Unread; about: string[] }> {
  const deliveries: ReturnType<typeof deliveriesTo> = new Map();
  for (const unread of unreadOf(place, agent)) {
    const route = routeOf(unread);
    if (!route) continue;
    const about = [...(deliveries.get(route.delivery)?.about ?? []), unread.mail.id];
    deliveries.set(route.delivery, { route, unread, about });
  }
  return deliveries;
}

function receipt(place: Place, route: Route, about: string[], state: MailState): void {
  const from = route.part?.until;
  // One part has been read, so the rest is queued.
  if (state === 'read' && from)
    receipt(place, { ...route, session: undefined, lost: undefined, part: { from } }, about, 'queued');
  else recordFact(place, { type: 'receipt', by: route.agent, about, state, route: { ...route } });
}

function amongTakers<Result>({ host, project }: Place, work: () => Result): Promise<Result> {
  return alone(projectStatePath(host, project, 'takers'), () => Promise.resolve(work()));
}
