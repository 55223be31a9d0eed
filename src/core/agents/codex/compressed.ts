/** Codex can compress a rollout that is no longer in use. The Node inside an older editor has no zstd. */
import { closeSync, openSync, readSync } from 'node:fs';
import { Decompress } from 'fzstd';
import { Line, MAX_LINE_BYTES, withoutBom } from '../../session/lines';

/** Small, so that a header costs only the first block, and highly compressed input cannot swell far at once. */
const INPUT_BYTES = 8192;
const NEWLINE = 10;

export const isCompressed = (path: string): boolean => path.endsWith('.zst');

/** In flat memory. Each line holds its own bytes, since the file cannot be read again from an offset. */
export function* compressedLines(path: string, skipped: number[] = []): Generator<Line> {
  let turn = 0;
  let parts: Buffer[] = [];
  let length = 0;
  for (const block of blocksOf(path)) {
    for (let start = 0; start < block.length;) {
      const end = block.indexOf(NEWLINE, start);
      const part = block.subarray(start, end < 0 ? block.length : end);
      length += part.length;
      if (length < MAX_LINE_BYTES) parts.push(part);
      if (end < 0) break;
      if (length >= MAX_LINE_BYTES) skipped.push(++turn);
      else if (length > 1) yield lineOf(path, Buffer.concat(parts), ++turn);
      [parts, length, start] = [[], 0, end + 1];
    }
  }
}

/** Ends with a line end, for a last line that has none. */
function* blocksOf(path: string): Generator<Buffer> {
  const blocks: Buffer[] = [];
  const stream = new Decompress((block) => blocks.push(Buffer.from(block)));
  const file = openSync(path, 'r');
  try {
    for (let ended = false; !ended; yield* blocks.splice(0)) {
      const input = Buffer.alloc(INPUT_BYTES);
      const length = readSync(file, input);
      ended = length < INPUT_BYTES;
      try {
        stream.push(input.subarray(0, length), ended);
      } catch (cause) {
        throw new Error('its zstd data is cut short or corrupt', { cause });
      }
    }
    yield Buffer.of(NEWLINE);
  } finally {
    closeSync(file);
  }
}

function lineOf(path: string, bytes: Buffer, turn: number): Line {
  const store: Line['file'] = {
    path,
    bytes: (offset, length) => bytes.subarray(offset, offset + length),
    decode: (offset, length, encoding) => withoutBom(bytes.toString(encoding, offset, offset + length)),
  };
  return new Line(store, 0, bytes.length, turn);
}
