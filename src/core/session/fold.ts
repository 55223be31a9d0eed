import type { Scanner } from '../secrets/finding';
import { cacheEntry, type CacheEntry } from '../system/cache';
import { messageOf, RelayError } from '../system/errors';
import type { Host } from '../system/host';
import { fingerprint } from '../system/ids';
import { stampOf } from '../system/stamp';
import type { Emit, Place, SessionEvent } from './events';
import { Feed } from './feed';
import { LineFile, startOfFile, type Line, type Position } from './lines';
import type { LineReader, PageReader, Session, WholeReader } from './source';

/** Turns a session's events into a state of bounded size. The state is plain JSON, with all text in passages. */
export interface Fold<State> {
  /** Names its cache files. A fold without one is never saved. */
  name?: string;
  start(): State;
  step(state: State, event: SessionEvent, place: Place): void;
  /** Runs on the sealed state, before it is saved. */
  finish?(state: State): Promise<void>;
}

export interface Reading {
  host: Host;
  scanner: Scanner;
  /** Neither reads nor writes the cache. For a scanner that lets secrets through. */
  uncached?: boolean;
  onProgress?(fraction: number): void;
}

export interface Folded<State> {
  state: State;
  /** The turns that were damaged, or too long to read. */
  skipped: number[];
}

interface Progress<State> {
  position: Position;
  state: State;
  /** What the reader needs to go on. */
  reader?: unknown;
  /** Of a file of lines, at `position`. */
  edges?: string;
  /** Of pages: the state before the records that may still change. */
  settled?: State;
}

interface Saved<State> extends Progress<State> {
  stamp: string;
}

const EDGE_BYTES = 512;

/** Folds what the file has gained since the last call, or all of it when the saved state no longer fits. */
export async function foldSession<State>(
  session: Pick<Session, 'path' | 'source'>,
  fold: Fold<State>,
  reading: Reading,
): Promise<Folded<State>> {
  const { path, source } = session;
  const cache = fold.name ? redactedCache<Saved<State>>(reading, fold.name, path) : undefined;
  const cached = cache?.load();
  try {
    // Taken before the read, so that what is written meanwhile is seen by the next one.
    const stamp = source.stamp?.(path) ?? stampOf(path);
    if (cached?.stamp === stamp) return resultOf(cached);
    const reader = await source.reader(path);
    const progress =
      'readWhole' in reader
        ? await foldWhole(path, reader, fold, reading)
        : 'readPage' in reader
          ? await foldPages(path, reader, fold, reading, cached)
          : await foldLines(path, reader, fold, reading, cached);
    cache?.save({ ...progress, stamp });
    return resultOf(progress);
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? unreadable(path, error) : error;
  }
}

/** For text that this scanner redacted. */
export function redactedCache<Value>(reading: Reading, folder: string, subject: string): CacheEntry<Value> | undefined {
  return reading.uncached ? undefined : cacheEntry(reading.host, folder, subject, reading.scanner.key);
}

export function unreadable(path: string, cause: unknown): RelayError {
  const reason = messageOf(cause).replace(/^[A-Z]+: ([^,]+),.*/, '$1');
  return new RelayError('unreadable-session', `Cannot read the session file ${path}: ${reason}.`, { cause });
}

async function foldLines<State>(
  path: string,
  reader: LineReader,
  fold: Fold<State>,
  reading: Reading,
  cached: Progress<State> | undefined,
  tries = 3,
): Promise<Progress<State>> {
  const file = new LineFile(path);
  try {
    const edgesAtStart = edgesOf(file, file.stats.size);
    const progress: Progress<State> =
      cached && onlyGrew(file, cached)
        ? cached
        : { position: startOfFile(), reader: reader.start(path), state: fold.start() };
    const { position } = progress;
    const feed = new Feed(fold, progress.state, reading.scanner);
    const emit: Emit = (event, at) => feed.step(event, { turn: position.turn, at });
    const visit = (line: Line): void => reader.read(progress.reader, line, emit);
    while (file.readChunk(position, visit)) {
      reading.onProgress?.(position.offset / file.stats.size);
      if (feed.isHeavy()) await feed.seal();
    }
    reader.finish?.(progress.reader, path, emit);
    await feed.finish();
    if (edgesOf(file, file.stats.size) === edgesAtStart)
      return { ...progress, edges: fingerprint(edgesOf(file, position.offset)) };
    // It was cut or rewritten under us, so what was read is a mix of two files.
    if (tries === 1) throw unreadable(path, 'it keeps being rewritten');
    return await foldLines(path, reader, fold, reading, undefined, tries - 1);
  } finally {
    file.close();
  }
}

async function foldWhole<State>(
  path: string,
  reader: WholeReader,
  fold: Fold<State>,
  { scanner }: Reading,
): Promise<Progress<State>> {
  const progress = { position: startOfFile(), state: fold.start() };
  const feed = new Feed(fold, progress.state, scanner);
  await feed.stepAll(reader.readWhole(path, progress.position.skipped));
  await feed.finish();
  return progress;
}

async function foldPages<State>(
  path: string,
  reader: PageReader,
  fold: Fold<State>,
  reading: Reading,
  cached: Progress<State> | undefined,
  tries = 3,
): Promise<Progress<State>> {
  const state = cached?.settled ?? fold.start();
  const feed = new Feed(fold, state, reading.scanner);
  for (let mark = cached?.reader; ;) {
    const page = reader.readPage(path, mark);
    if (!page && tries === 1) throw unreadable(path, 'it is corrupt, or keeps being rewritten');
    if (!page) return foldPages(path, reader, fold, reading, undefined, tries - 1);
    mark = page.mark;
    await feed.stepAll(page.settled);
    if (!page.open) continue;
    await feed.seal();
    const settled = fold.name ? structuredClone(state) : undefined;
    await feed.stepAll(page.open);
    await feed.finish();
    return { position: startOfFile(), state, settled, reader: mark };
  }
}

function resultOf<State>({ state, position }: Progress<State>): Folded<State> {
  return { state, skipped: position.skipped };
}

/** A file that changed without growing was rewritten. */
function onlyGrew(file: LineFile, { position, edges }: Progress<unknown>): boolean {
  return file.stats.size > position.offset && fingerprint(edgesOf(file, position.offset)) === edges;
}

function edgesOf(file: LineFile, offset: number): string {
  const length = Math.min(EDGE_BYTES, offset);
  const [first, last] = [file.decode(0, length, 'latin1'), file.decode(offset - length, length, 'latin1')];
  return `${file.stats.ino} ${first} ${last}`;
}
