/** Another program's live SQLite database, read without locking it. See https://sqlite.org/fileformat2.html. */
import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { hasCode } from '../../system/errors';
import { stampOf } from '../../system/stamp';

/** The database as of its last commit, a page at a time. Pages count from 1. */
export interface Snapshot {
  /** The bytes of a page that are not reserved. */
  usable: number;
  pageCount: number;
  page(number: number): Buffer;
}

interface Log {
  /** Where each page's newest committed copy lies. */
  offsets: Map<number, number>;
  pageSize: number;
  pageCount: number;
}

export const SQLITE_SIGNATURE = 'SQLite format 3\0';
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
/** Its last bit tells the byte order of the checksums. */
const LOG_MAGIC = 0x377f0682;
const MAX_TRIES = 8;
/** A buffer for each page would cost as much as reading it. */
const SLAB_PAGES = 16;

export const corrupt = (): Error => new Error('the database is corrupt');

/** `read` runs again when a checkpoint moved pages under it, so it must have no effects. */
export function withSnapshot<Result>(path: string, read: (snapshot: Snapshot) => Result): Result {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const stamp = stampOf(path);
    const database = openSync(path, 'r');
    let log: number | undefined;
    try {
      log = openLog(path);
      const header = bytesAt(log, 0, LOG_HEADER_BYTES);
      // Commits only add to the log. A checkpoint changes the database, and a restart of the log its header.
      const isIntact = (): boolean => stampOf(path) === stamp && bytesAt(log, 0, LOG_HEADER_BYTES).equals(header);
      try {
        const result = read(snapshotOf(database, log, header));
        if (isIntact()) return result;
      } catch (error) {
        if (isIntact()) throw hasCode(error, 'ERR_OUT_OF_RANGE', 'ERR_BUFFER_OUT_OF_BOUNDS') ? corrupt() : error;
      }
    } finally {
      closeSync(database);
      if (log !== undefined) closeSync(log);
    }
  }
  throw new Error('the database kept changing while it was read');
}

/** Changes with every commit. */
export function databaseStamp(path: string): string {
  return [path, `${path}-wal`]
    .filter((file) => file === path || existsSync(file))
    .map(stampOf)
    .join(' ');
}

function openLog(path: string): number | undefined {
  try {
    return openSync(`${path}-wal`, 'r');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

function snapshotOf(database: number, logFile: number | undefined, logHeader: Buffer): Snapshot {
  const log = readLog(logFile, logHeader);
  const header = bytesAt(database, 0, 100);
  if (!log && header.toString('latin1', 0, SQLITE_SIGNATURE.length) !== SQLITE_SIGNATURE)
    throw new Error('it is not a SQLite database');
  const statedSize = log?.pageSize ?? header.readUInt16BE(16);
  const pageSize = statedSize === 1 ? 65_536 : statedSize;
  const pageCount = log?.pageCount ?? Math.floor(fstatSync(database).size / pageSize);
  let [slab, used] = [Buffer.alloc(0), 0];
  const page = (number: number): Buffer => {
    if (number > pageCount) throw corrupt();
    if (used === slab.length) [slab, used] = [Buffer.alloc(SLAB_PAGES * pageSize), 0];
    const bytes = slab.subarray(used, (used += pageSize));
    const offset = log?.offsets.get(number);
    if (logFile !== undefined && offset !== undefined) readSync(logFile, bytes, 0, pageSize, offset);
    else readSync(database, bytes, 0, pageSize, (number - 1) * pageSize);
    return bytes;
  };
  return { usable: pageSize - page(1).readUInt8(20), pageCount, page };
}

/** A frame counts if it has the header's salt, carries on its checksum, and is followed by a commit. */
function readLog(file: number | undefined, header: Buffer): Log | undefined {
  if (file === undefined || header.readUInt32BE(0) >>> 1 !== LOG_MAGIC >>> 1) return undefined;
  const littleEndian = header.readUInt32BE(0) === LOG_MAGIC;
  const sum = new Int32Array(2);
  const sumIsAt = (bytes: Buffer, at: number): boolean =>
    sum[0] === bytes.readInt32BE(at) && sum[1] === bytes.readInt32BE(at + 4);
  addToChecksum(sum, header.subarray(0, 24), littleEndian);
  if (!sumIsAt(header, 24)) return undefined;

  const log: Log = { offsets: new Map(), pageSize: header.readUInt32BE(8), pageCount: 0 };
  const frame = Buffer.alloc(FRAME_HEADER_BYTES + log.pageSize);
  const uncommitted: [page: number, offset: number][] = [];
  for (let at = LOG_HEADER_BYTES; readSync(file, frame, 0, frame.length, at) === frame.length; at += frame.length) {
    if (frame.compare(header, 16, 24, 8, 16) !== 0) break;
    addToChecksum(sum, frame.subarray(0, 8), littleEndian);
    addToChecksum(sum, frame.subarray(FRAME_HEADER_BYTES), littleEndian);
    if (!sumIsAt(frame, 16)) break;
    uncommitted.push([frame.readUInt32BE(0), at + FRAME_HEADER_BYTES]);
    if (frame.readUInt32BE(4) === 0) continue;
    log.pageCount = frame.readUInt32BE(4);
    for (const [page, offset] of uncommitted.splice(0)) log.offsets.set(page, offset);
  }
  return log.pageCount > 0 ? log : undefined;
}

function addToChecksum(sum: Int32Array, bytes: Buffer, littleEndian: boolean): void {
  const { length } = bytes;
  const words = new DataView(bytes.buffer, bytes.byteOffset, length);
  let [first = 0, second = 0] = sum;
  for (let at = 0; at < length; at += 8) {
    first = (first + words.getInt32(at, littleEndian) + second) | 0;
    second = (second + words.getInt32(at + 4, littleEndian) + first) | 0;
  }
  sum.set([first, second]);
}

/** Zeros stand for what lies past the end, or in no file. */
function bytesAt(file: number | undefined, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  if (file !== undefined) readSync(file, bytes, 0, length, offset);
  return bytes;
}
