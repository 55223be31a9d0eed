import { appendFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findAtStart, LineFile, MAX_LINE_BYTES, startOfFile } from '../../../src/core/session/lines';
import { createDesk, jsonl } from './reading';

function readOn(path: string, position = startOfFile(), chunkBytes?: number) {
  const file = new LineFile(path, chunkBytes);
  const records: unknown[] = [];
  while (file.readChunk(position, (line) => records.push([line.turn, line.parse()])));
  file.close();
  return records;
}

test('each record is read once, wherever the writes and the chunks end', async () => {
  const { sandbox } = createDesk();
  const texts = fc.array(fc.string({ unit: 'grapheme', maxLength: 30 }), { maxLength: 8 });
  const style = fc.record({ bom: fc.constantFrom('', '\uFEFF'), end: fc.constantFrom('\n', '\r\n', '\n\n') });
  const property = fc.property(
    texts,
    style,
    fc.nat(),
    fc.integer({ min: 4, max: 200 }),
    (all, { bom, end }, cut, chunk) => {
      const bytes = Buffer.from(bom + all.map((text) => JSON.stringify({ text }) + end).join(''));
      const path = sandbox.write('s.jsonl', bytes.subarray(0, cut % (bytes.length + 1)));
      const position = startOfFile();
      const first = readOn(path, position, chunk);
      appendFileSync(path, bytes.subarray(cut % (bytes.length + 1)));
      expect([...first, ...readOn(path, position, chunk)]).toEqual(all.map((text, index) => [index + 1, { text }]));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a whole last line needs no line end', () => {
  expect(readOn(createDesk().sandbox.write('s.jsonl', '{"a":1}\n{"a":2}'))).toEqual([
    [1, { a: 1 }],
    [2, { a: 2 }],
  ]);
});

test('an over-long line is skipped and named, once it has ended', () => {
  const path = createDesk().sandbox.write('s.jsonl', `{"a":1}\n{"a":"${'x'.repeat(MAX_LINE_BYTES)}`);
  const position = startOfFile();
  expect([readOn(path, position), position.skipped]).toEqual([[[1, { a: 1 }]], []]);
  appendFileSync(path, '"}\n{"a":3}\n');
  expect([readOn(path, position), position.skipped]).toEqual([[[3, { a: 3 }]], [2]]);
});

test('findAtStart reads past a long first line, and gives up after its count of lines', () => {
  const filler = Array.from({ length: 40 }, () => ({ pad: 'x'.repeat(30_000) }));
  const path = createDesk().sandbox.write('s.jsonl', jsonl([...filler, { cwd: '/p' }]));
  expect(findAtStart(path, (line) => line.parse()?.cwd)).toBe('/p');
  expect(findAtStart(path, (line) => line.parse()?.cwd, 5)).toBeUndefined();
});
