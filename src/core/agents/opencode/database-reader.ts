import { withSnapshot, type Snapshot } from '../../session/database/snapshot';
import { tablesIn, type Table } from '../../session/database/table';
import { compareKeys, type Key } from '../../session/database/tree';
import { unreadable } from '../../session/fold';
import { splitSessionPath, type Page, type PageReader, type Placed } from '../../session/source';
import { parseFields } from '../../system/json';
import { firstUndone, readMessages, readTitle, type Message } from './reader';
import { infoIn, partIn } from './skim';

/** A message's key in the index of its session, and how many there are up to it. */
interface Mark {
  key: Key;
  turn: number;
}

type Tables = Record<'sessions' | 'messages' | 'parts', Table>;

/** OpenCode rewrites the message that it is working on, behind which the user may have queued others. */
const OPEN_MESSAGES = 30;
/** Each page is a snapshot of its own, short enough to fit between two of OpenCode's checkpoints and in little memory. */
const PAGE_MESSAGES = 100;

export const databaseReader: PageReader<Mark> = {
  readPage(path, after) {
    const { file, id = '' } = splitSessionPath(path);
    try {
      return withSnapshot(file, (snapshot) => pageOf(tablesOf(snapshot), id, after));
    } catch (cause) {
      throw unreadable(path, cause);
    }
  },
};

function tablesOf(snapshot: Snapshot): Tables {
  const [sessions, messages, parts] = ['session', 'message', 'part'].map(tablesIn(snapshot));
  if (!sessions || !messages || !parts) throw new Error('it has no tables of messages and their parts');
  return { sessions, messages, parts };
}

function pageOf(tables: Tables, sessionId: string, after: Mark | undefined): Page<Mark> | undefined {
  const { sessions, messages } = tables;
  const [row] = sessions.index('id').keys([sessionId]).map(sessions.row);
  if (!row) throw new Error('the session has been deleted');
  const session = { title: row('title').toString(), revert: parseFields(row('revert').toString()) };

  // OpenCode's index has a session's messages in the order of their making.
  const inOrder = messages.index('session_id');
  const keys = inOrder.keys(after?.key ?? [sessionId], [sessionId], PAGE_MESSAGES);
  let isLast = keys.length < PAGE_MESSAGES;
  if (after && compareKeys(keys.shift() ?? [], after.key) !== 0) return undefined;
  const [undone] = messages.index('id').keys([firstUndone(session) ?? '']);
  if (undone && messages.row(undone)('session_id').toString() === sessionId) {
    const index = keys.findIndex((key) => key.at(-1) === undone.at(-1));
    if (index < 0 && isLast && after) return undefined;
    if (index >= 0) [keys.length, isLast] = [index, true];
  }
  // Only a count from the session's start shows that no message was deleted, so it is made once.
  if (isLast && after && inOrder.count([sessionId], after.key) !== after.turn) return undefined;

  const settled = keys.slice(0, -OPEN_MESSAGES);
  const last = settled.at(-1);
  const mark = last ? { key: last, turn: (after?.turn ?? 0) + settled.length } : after;
  const read = (some: Key[], from: Mark | undefined): Placed[] =>
    readMessages(messagesAt(tables, some), from?.turn ?? 0, ...messagesAt(tables, from ? [from.key] : []));
  const page = { settled: read(settled, after), mark };
  if (!isLast) return page;
  return { ...page, open: [...readTitle(session), ...read(keys.slice(settled.length), mark)] };
}

/** One at a time, since their diffs and attachments are large and not kept. */
function* messagesAt({ messages, parts }: Tables, keys: Key[]): Generator<Message> {
  const byMessage = parts.index('message_id');
  for (const key of keys) {
    const message = messages.row(key);
    const own = byMessage.keys([message('id').toString()]).map((part) => partIn(parts.row(part)('data')));
    yield { info: infoIn(message('data')), parts: own.filter((part) => part !== undefined) };
  }
}
