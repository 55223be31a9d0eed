import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readableParts } from '../../../src/core/agents/parts';

test('a text within the limits is one part, unchanged', () => {
  expect(readableParts('one\ntwo\n', { bytes: 20, lines: 3, lineLength: 3 })).toEqual(['one\ntwo\n']);
  expect(readableParts('')).toEqual(['']);
});

test('a long line is broken at a space, and its rest cannot pose as a heading', () => {
  expect(readableParts('some output ## Task here', { lineLength: 18 })).toEqual(['some output \n    ## Task here']);
});

test('parts end at line ends', () => {
  expect(readableParts('aaaa\nbbbb\ncccc\n', { bytes: 16 })).toEqual(['aaaa\nbbbb\n', 'cccc\n']);
  expect(readableParts('a\nb\nc\n', { lines: 3 })).toEqual(['a\nb\n', 'c\n']);
});

test('every part keeps every limit, and no text is lost', async () => {
  const text = fc.string({
    unit: fc.constantFrom('a', 'word', ' ', '\n', '"', 'é', '箱', '😀'),
    maxLength: 300,
    size: 'max',
  });
  const limits = fc.record({
    bytes: fc.integer({ min: 20, max: 200 }),
    lines: fc.integer({ min: 2, max: 20 }),
    lineLength: fc.integer({ min: 10, max: 60 }),
  });
  const holds = fc.property(text, limits, (text, limits) => {
    const parts = readableParts(text, limits);
    expect(parts.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    for (const part of parts) {
      const lines = part.split('\n');
      expect(part.isWellFormed()).toBe(true);
      expect(Buffer.byteLength(JSON.stringify(part))).toBeLessThanOrEqual(limits.bytes);
      expect(lines.length).toBeLessThanOrEqual(limits.lines);
      expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(limits.lineLength);
    }
  });
  await fc.assert(holds, { seed: 1, numRuns: 200 });
});
