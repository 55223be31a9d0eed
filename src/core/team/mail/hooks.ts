import { builtInAgent } from '../../agents/registry';
import type { Prompt, Ruling } from '../../handoff/trip/gate';
import { HUMAN } from '../../ledger/team-entries';
import { attemptIn, deliveryIn } from '../../session/prompts';
import { lines, preview } from '../../system/text';
import { unreadOf } from '../inboxes';
import { seatsOf } from '../pair/members';
import type { Place } from '../place';
import { recordFact } from '../record';
import { isActive } from '../rules/activation';
import { readPolicy } from '../rules/policy';
import { isOpen, readTeam } from '../state';
import { announcement } from './envelope';
import { isQueued, settleMail, takeMail, wasCalledOff } from './inbox';

/** The team's part of an agent's hooks. `room` is what is left of the hook's characters. */

export type Caller = Omit<Prompt, 'text'>;

const TASKS_LISTED = 10;

export async function mailForPrompt(place: Place, prompt: Prompt, room: number): Promise<Ruling> {
  const delivery = deliveryIn(prompt.text);
  if (delivery) {
    const block = 'Relay held this back: it came late, and its messages go another way.';
    return wasCalledOff(place, delivery) ? { block } : {};
  }
  if (!isAddressed(place, prompt)) return {};
  if (readTeam(place).exchanges > 0 && (await isTyped(prompt))) recordFact(place, { type: 'prompted', by: HUMAN });
  const verbosity = readPolicy(place).hook_verbosity;
  const mail = await give(place, prompt, verbosity === 'count' ? 0 : room);
  const note = lines(mail.note, verbosity === 'verbose' && openTasks(place, prompt.agent));
  if (note.length <= room) return { ...mail, note };
  return (mail.note?.length ?? 0) <= room ? mail : {};
}

/** Keeps a session of the team going, where its courier is slow or has failed. Claude Code words this as an error. */
export async function mailForStop(place: Place, caller: Caller, room: number): Promise<Ruling> {
  const { agent, session } = caller;
  await settleMail(place, agent);
  const [seat] = seatsOf(place, agent);
  const hasFailed = unreadOf(place, agent).some((unread) => isQueued(unread) && unread.receipt);
  if (seat?.session !== session || (seat.steers && !hasFailed)) return {};
  if (!isActive(place, agent) || readPolicy(place).hook_verbosity === 'count') return {};
  if (!unreadOf(place, agent).some(isQueued)) return {};
  const [{ openContext }, { isHeldFrom }] = await Promise.all([import('../../brief/context'), import('./hold')]);
  if (await isHeldFrom(await openContext(place.host, place.project.dir, { despiteConfig: true }), session)) return {};
  const parcel = await takeMail(place, { ...caller, via: 'hook' }, { room });
  return parcel ? { block: parcel.text, confirm: () => parcel.handed(true) } : {};
}

/** A session may be closed again before any prompt, so this takes nothing. */
export async function mailForStart(place: Place, caller: Caller, room: number): Promise<Ruling> {
  if (!isAddressed(place, caller)) return {};
  const { note } = await give(place, caller, 0);
  return note
    ? { note: note.length <= room ? note : undefined, notice: 'Relay: messages are waiting for this agent.' }
    : {};
}

async function give(place: Place, { agent, session, transcript }: Caller, room: number): Promise<Ruling> {
  const taker = { agent, session: transcript && session, transcript, via: 'hook' } as const;
  const parcel = await takeMail(place, taker, { room });
  if (parcel) return { note: parcel.text, confirm: () => parcel.handed(true) };
  const left = unreadOf(place, agent).filter(isQueued).length;
  return left > 0 ? { note: announcement(left) } : {};
}

/** Once a session has joined the team, the agent's other sessions are left out of it. */
function isAddressed(place: Place, { agent, session }: Caller): boolean {
  const joined = seatsOf(place, agent).flatMap((seat) => seat.session ?? []);
  return isActive(place, agent) && (joined.length === 0 || joined.includes(session));
}

async function isTyped({ agent, text }: Prompt): Promise<boolean> {
  return !attemptIn(text) && !(await (await builtInAgent(agent)?.home?.())?.isUnattended?.(text, undefined));
}

function openTasks(place: Place, agent: string): string {
  const owed = readTeam(place).tasks.filter((task) => isOpen(task) && task.to === agent);
  const rows = owed.slice(-TASKS_LISTED).map(({ id, text }) => `- ${id}: ${JSON.stringify(preview(text, 120))}`);
  return lines(owed.length > 0 && 'Your open tasks in Relay:', ...rows);
}
