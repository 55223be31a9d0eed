import { closeSync, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { parseFields, type Fields } from '../system/json';

/** The longest line in published sessions is 1.2 MB. */
export const MAX_LINE_BYTES = 64 * 2 ** 20;

/** Small enough to stay in the processor's cache while its lines are searched. */
const CHUNK_BYTES = 2 ** 18;
const NEWLINE = 10;
const MAX_NAMED = 20;
const BOM = Buffer.from('\uFEFF');

/** Where a line's bytes are kept. */
export type LineStore = Pick<LineFile, 'path' | 'bytes' | 'decode'>;

/** One record of a JSONL file. It holds no bytes, so it can be kept and read later, while the file is open. */
export class Line {
  /** It was parsed, and is no record. */
  damaged = false;

  constructor(
    readonly file: LineStore,
    readonly offset: number,
    readonly length: number,
    readonly turn: number,
  ) {}

  /** The first bytes, a character each: enough to tell a record's type without parsing it. */
  head(bytes: number): string {
    return this.file.decode(this.offset, Math.min(bytes, this.length), 'latin1');
  }

  /** Valid only until the next line is read. */
  bytes(): Buffer {
    return this.file.bytes(this.offset, this.length);
  }

  text(fromByte = 0): string {
    return this.file.decode(this.offset + fromByte, this.length - fromByte, 'utf8');
  }

  parse(): Fields | undefined {
    const json = this.text();
    const record = parseFields(json);
    this.damaged = !record && json.trim() !== '';
    return record;
  }
}

export interface Position {
  offset: number;
  turn: number;
  /** The turns that were damaged, or over MAX_LINE_BYTES. */
  skipped: number[];
}

/** Reads a JSONL file in flat memory, as far as it had been written when it was opened. */
export class LineFile {
  readonly stats: Stats;
  private readonly descriptor: number;
  private buffer: Buffer;
  private bufferOffset = 0;
  private filled = 0;

  constructor(
    readonly path: string,
    chunkBytes = CHUNK_BYTES,
  ) {
    this.descriptor = openSync(path, 'r');
    this.stats = fstatSync(this.descriptor);
    this.buffer = Buffer.allocUnsafe(Math.min(chunkBytes, this.stats.size + 1));
  }

  close(): void {
    closeSync(this.descriptor);
  }

  /** Visits one chunk's lines and moves `position` past them. False at the end, which may leave a half-written line. */
  readChunk(position: Position, visit: (line: Line) => void): boolean {
    const chunk = this.fill(position.offset);
    let start = position.offset === 0 && chunk.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      // A lone CR is the end of a blank line, or of a last line that was taken before its line end arrived.
      const line =
        end - start > 1 ? new Line(this, this.bufferOffset + start, end - start, ++position.turn) : undefined;
      if (line) visit(line);
      if (line?.damaged && position.skipped.length < MAX_NAMED) position.skipped.push(line.turn);
      position.offset = this.bufferOffset + end + 1;
    }
    if (chunk.length < this.buffer.length) {
      const last = new Line(this, this.bufferOffset + start, chunk.length - start, position.turn + 1);
      if (last.length > 0 && last.parse()) {
        position.turn++;
        position.offset = this.bufferOffset + chunk.length;
        visit(last);
      }
      return false;
    }
    if (position.offset > this.bufferOffset) return true;
    if (this.buffer.length >= MAX_LINE_BYTES) return this.skipLine(position);
    this.buffer = Buffer.allocUnsafe(Math.min(this.buffer.length * 4, MAX_LINE_BYTES));
    this.filled = 0;
    return true;
  }

  bytes(offset: number, length: number): Buffer {
    const start = offset - this.bufferOffset;
    if (start >= 0 && start + length <= this.filled) return this.buffer.subarray(start, start + length);
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, length, offset));
  }

  decode(offset: number, length: number, encoding: 'utf8' | 'latin1'): string {
    const start = offset - this.bufferOffset;
    if (start >= 0 && start + length <= this.filled) return this.buffer.toString(encoding, start, start + length);
    return this.bytes(offset, length).toString(encoding);
  }

  private fill(offset: number): Buffer {
    const wanted = Math.max(0, Math.min(this.buffer.length, this.stats.size - offset));
    this.bufferOffset = offset;
    this.filled = readSync(this.descriptor, this.buffer, 0, wanted, offset);
    return this.buffer.subarray(0, this.filled);
  }

  private skipLine(position: Position): boolean {
    for (let offset = position.offset + this.filled; ; offset += this.filled) {
      const end = this.fill(offset).indexOf(NEWLINE);
      if (this.filled === 0) return false;
      if (end === -1) continue;
      position.skipped.push(++position.turn);
      position.offset = offset + end + 1;
      return true;
    }
  }
}

export function startOfFile(): Position {
  return { offset: 0, turn: 0, skipped: [] };
}

/** The first thing that `pick` finds among a file's opening records. */
export function findAtStart<T>(path: string, pick: (line: Line) => T | undefined, maxLines = 500): T | undefined {
  const file = new LineFile(path, 8192);
  try {
    const position = startOfFile();
    let found: T | undefined;
    const visit = (line: Line): void => {
      found ??= pick(line);
    };
    while (file.readChunk(position, visit) && found === undefined && position.turn < maxLines);
    return found;
  } finally {
    file.close();
  }
}

/** A file's first or last bytes as text, without a BOM. */
export function readEdge(path: string, edge: 'start' | 'end', bytes: number): string {
  const file = new LineFile(path, 0);
  try {
    const length = Math.min(bytes, file.stats.size);
    return withoutBom(file.decode(edge === 'start' ? 0 : file.stats.size - length, length, 'utf8'));
  } finally {
    file.close();
  }
}

export function withoutBom(text: string): string {
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}
