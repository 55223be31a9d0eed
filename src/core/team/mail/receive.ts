import { setTimeout as sleep } from 'node:timers/promises';
import { isTeamEntry } from '../../ledger/entries';
import { entriesBefore } from '../../ledger/ledger';
import { HUMAN, RELAY, type Mail } from '../../ledger/team-entries';
import { untilLedger } from '../../ledger/watch';
import { RelayError } from '../../system/errors';
import { keepHead, lines } from '../../system/text';
import { unreadOf } from '../inboxes';
import { memberLabel } from '../pair/agents';
import { memberOf } from '../pair/members';
import { ledgerOf, type Place } from '../place';
import { isOpen, readTeam, type Task } from '../state';
import type { Courier } from './courier';
import { announcement } from './envelope';
import { isBetweenParts, isQueued, settleMail, takeMail } from './inbox';

/** Mail as the result of a tool call. */

export interface Wait {
  agent: string;
  courier: Courier;
  seconds: number;
  /** A task whose answer is awaited. */
  task?: string;
  /** An entry. Older mail is left in the inbox. */
  after?: string;
  /** The caller is an agent that cuts a long result short. */
  cuts: boolean;
  signal: AbortSignal;
  /** Takes what to do once the call's result has been written, or could not be. */
  afterResult: (then: (written: boolean) => void) => void;
}

/** Codex drops the middle of a result of over 40,000 bytes, and Claude Code shows only the start of a long one. */
const RESULT_BYTES = 24_000;
const CLOSING_CHARS = 3000;
/** An agent writes its transcript a little behind. */
const FLUSH = { tries: 20, ms: 100 };

export async function receiveMail(place: Place, wait: Wait): Promise<string> {
  const { agent, courier, seconds, task, after, cuts, signal } = wait;
  if (task) taskNamed(place, task);
  const older = after ? unreadUpTo(place, agent, after) : new Set();
  const only = ({ id }: Mail): boolean => !older.has(id);
  const taker = await courier.taker();
  for (let tries = 0; tries < FLUSH.tries && unreadOf(place, agent).some(isBetweenParts); tries++) {
    await sleep(FLUSH.ms);
    await settleMail(place, agent);
  }
  signal.throwIfAborted();
  const isOver = async (): Promise<true | undefined> => {
    await settleMail(place, agent);
    const queued = unreadOf(place, agent).filter((unread) => isQueued(unread) && only(unread.mail));
    const hasNews = task ? isAnswered(taskNamed(place, task), agent) || queued.some(isPressing) : queued.length > 0;
    return hasNews || undefined;
  };
  const waiting = new AbortController();
  const giveUp = (): void => waiting.abort();
  const timer = setTimeout(giveUp, seconds * 1000);
  signal.addEventListener('abort', giveUp);
  courier.waiting++;
  try {
    for (;;) {
      if (seconds > 0) await untilLedger(ledgerOf(place), isOver, waiting.signal);
      signal.throwIfAborted();
      const parcel = await takeMail(place, taker, { room: RESULT_BYTES, ifTooLong: cuts ? 'in-parts' : 'whole', only });
      if (parcel) wait.afterResult((written) => parcel.handed(written));
      // Another session of this agent was quicker.
      if (!parcel && !task && seconds > 0 && !waiting.signal.aborted) continue;
      const standing = task && standingOf(place, taskNamed(place, task), agent, parcel?.mails ?? []);
      if (parcel || standing) return lines(parcel?.text, standing);
      const left = unreadOf(place, agent).filter(isQueued).length;
      return left > 0 ? `No newer messages. ${announcement(left)}` : 'No messages.';
    }
  } finally {
    courier.waiting--;
    clearTimeout(timer);
  }
}

function unreadUpTo(place: Place, agent: string, id: string): Set<string> {
  const older = new Set(unreadOf(place, agent).map(({ mail }) => mail.id));
  for (const [entry] of entriesBefore(ledgerOf(place))) {
    if (!isTeamEntry(entry)) continue;
    if (entry.id === id) return older;
    older.delete(entry.id);
  }
  throw new RelayError('usage', `There is no entry "${id}".`);
}

/** Two agents that each wait for the other's answer must not wait for ever. */
function isPressing({ mail }: { mail: Mail }): boolean {
  return mail.type === 'task' || mail.onBusy === 'steer' || mail.by === HUMAN || mail.by === RELAY;
}

function isAnswered(task: Task, agent: string): boolean {
  return !isOpen(task) || (task.answer !== undefined && task.answer.by !== agent);
}

function taskNamed(place: Place, id: string): Task {
  const task = readTeam(place).tasks.find((each) => each.id === id);
  if (!task) throw new RelayError('usage', `There is no task "${id}".`);
  return task;
}

function standingOf(place: Place, task: Task, agent: string, given: readonly Mail[]): string {
  const { id, kind, status, answer, to } = task;
  if (!answer || !isAnswered(task, agent)) {
    const owner = to === agent ? '' : ` ${memberLabel(to)} is ${memberOf(place, to).state}.`;
    return `The ${kind} ${id} is still open.${owner} The answer will reach you as a message.`;
  }
  return lines(
    isOpen(task)
      ? `Reply with handles_handoff_id "${id}" to go on, or end the deliberation: append_note with that id, giving the consensus, what is still disputed, and the decision.`
      : `The ${kind} ${id} is ${status}.`,
    !given.some((mail) => mail.id === answer.id) && closingWords(place, answer),
  );
}

/** A note or a proposal closes a task with no mail. */
function closingWords(place: Place, { id, by }: NonNullable<Task['answer']>): string | undefined {
  for (const [entry] of entriesBefore(ledgerOf(place), undefined, (line) => line.includes(`"id":"${id}"`))) {
    if (entry.type === 'message') return `The answer is message ${id}.`;
    if (entry.type !== 'note' && entry.type !== 'proposal') continue;
    return lines(
      `In a ${entry.type}, ${memberLabel(by)} wrote: ${JSON.stringify(keepHead(entry.text, CLOSING_CHARS))}`,
      entry.text.length > CLOSING_CHARS && `read_context with id "${id}" gives all of it.`,
    );
  }
  return undefined;
}
