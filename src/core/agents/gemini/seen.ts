import type { CallStates } from './tools';

export interface Seen extends Whereabouts {
  id: string;
  /** A fingerprint of its text, once it has any. */
  said?: string;
  calls?: CallStates;
  /** Taking it out of the history undoes something. Gemini drops its own notices at every sync. */
  matters?: boolean;
}

/** The offset and length are of its newest line, if it has one of its own. */
export interface Whereabouts {
  turn: number;
  offset?: number;
  length?: number;
}

const MAX_SEEN = 500;

/** Beside each list, since that is saved as plain JSON. Most messages are new, and a search for one would pass them all. */
const indexes = new WeakMap<Seen[], Map<string, Seen>>();

export function byId(list: Seen[]): Map<string, Seen> {
  let index = indexes.get(list);
  if (!index) indexes.set(list, (index = new Map(list.map((seen) => [seen.id, seen]))));
  return index;
}

export function remember(list: Seen[], message: Seen): Seen {
  byId(list).set(message.id, message);
  if (list.push(message) > MAX_SEEN) byId(list).delete(list.shift()?.id ?? '');
  return message;
}

export function forgetFrom(list: Seen[], first: Seen): Seen[] {
  const forgotten = list.splice(list.lastIndexOf(first));
  for (const { id } of forgotten) byId(list).delete(id);
  return forgotten;
}
