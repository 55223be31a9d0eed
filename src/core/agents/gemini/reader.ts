import type { Emit } from '../../session/events';
import { findAtStart, Line } from '../../session/lines';
import type { LineReader, WholeReader } from '../../session/source';
import { asFields, asList, asText, type Fields } from '../../system/json';
import { eventsAt, readDocument } from '../records';
import { cutsTurnShort, readMessage, type History } from './messages';
import { byId, forgetFrom, type Seen } from './seen';
import { skimRecord } from './skim';

interface State extends History {
  /** What the last record took back. */
  undone?: Seen[];
}

/** Later versions write a log of changes; earlier ones rewrite one JSON document, whatever the file is called. */
export function readerFor(path: string): LineReader | WholeReader {
  const first = findAtStart(path, (line) => line.parse() ?? false, 1);
  return first && asList(first.messages).length === 0 ? logReader : documentReader;
}

/** A turn is a message. */
const documentReader: WholeReader = {
  *readWhole(path) {
    const { summary, messages } = readDocument(path);
    const history: History = { seen: [] };
    yield [{ kind: 'context', title: asText(summary) }, { turn: 0 }];
    for (const [index, message] of asList(messages).entries()) {
      const turn = index + 1;
      yield* eventsAt(turn, (emit) => readMessage(history, asFields(message), { turn }, emit));
    }
  },
};

const logReader: LineReader<State> = {
  start: () => ({ seen: [] }),
  read(state, line, emit) {
    const record = skimRecord(line) ?? line.parse();
    if (!record) return;
    if (typeof record.id === 'string') {
      readLogged(state, record, line, emit);
      return;
    }
    state.copying = false;
    const { summary, messages } = asFields(record.$set ?? record);
    if (typeof summary === 'string') emit({ kind: 'context', title: summary });
    if (Array.isArray(messages)) readReplacement(state, messages.map(asFields), line.turn, emit);
    if (record.$rewindTo)
      undoFrom(
        state,
        state.seen.findIndex(({ id }) => id === record.$rewindTo),
        emit,
      );
    const removed = new Set(asList(asFields(record.$patch).removeIds));
    if (removed.size > 0) readRemoval(state, (id) => removed.has(id), emit);
  },
};

/**
 * When a request fails, loops or is cancelled, Gemini takes it out of its history and then says why. The user did not take
 * it back, and it is just what the next agent has to do, so it is read again.
 */
function readLogged(state: State, message: Fields, line: Line, emit: Emit): void {
  const { undone = [] } = state;
  state.undone = undefined;
  for (const { offset, length } of undone.length > 0 && cutsTurnShort(message) ? undone : []) {
    const restored = offset === undefined ? undefined : new Line(line.file, offset, length ?? 0, 0).parse();
    if (restored) readMessage(state, restored, { turn: line.turn, offset, length }, emit);
  }
  // Gemini's own history no longer has them, which must not undo them a second time.
  for (const { id } of undone) Object.assign(byId(state.seen).get(id) ?? {}, { matters: false });
  readMessage(state, message, { turn: line.turn, offset: line.offset, length: line.length }, emit);
}

/** A whole new list of messages. Those before the first that is remembered were read long ago. */
function readReplacement(state: State, messages: Fields[], turn: number, emit: Emit): void {
  const known = new Set<unknown>(state.seen.map(({ id }) => id));
  const firstKnown = messages.findIndex(({ id }) => known.has(id));
  for (const message of messages.slice(Math.max(0, firstKnown))) {
    if (!known.has(message.id)) readMessage(state, message, { turn }, emit);
  }
  state.copying = false;
  const kept = new Set(messages.map(({ id }) => id));
  readRemoval(state, (id) => !kept.has(id), emit);
}

/** Only a removal from the end undoes anything. Compression removes older messages, which still happened. */
function readRemoval(state: State, isRemoved: (id: string) => boolean, emit: Emit): void {
  undoFrom(state, state.seen.findLastIndex(({ id, matters }) => matters && !isRemoved(id)) + 1, emit);
}

function undoFrom(state: State, index: number, emit: Emit): void {
  const first = index < 0 ? undefined : state.seen.slice(index).find(({ matters }) => matters);
  if (!first) return;
  state.undone = forgetFrom(state.seen, first);
  emit({ kind: 'rewind', to: first.turn });
}
