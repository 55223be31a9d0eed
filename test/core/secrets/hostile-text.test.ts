import { expect, test } from 'vitest';
import { createScanner } from '../../../src/core/secrets/scanner';
import { secretKinds } from '../../rig/secrets.mjs';

const scanner = createScanner({ allow: [], projectDirs: [] });

/** Processor time, which other work on a busy machine does not add to. */
async function millisecondsToScan(opening: string, unit: string, length: number, ending = ''): Promise<number> {
  const text = opening + unit.repeat(length / unit.length) + ending;
  const started = process.cpuUsage();
  await scanner.scan(text);
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1000;
}

const openings = secretKinds.map(({ name, make }) => {
  const { text, value } = make(1);
  return { name, opening: text.slice(0, text.indexOf(value) + 3).replace('the run printed ', '') };
});

// A linear rule needs under a fifth of this limit, and a quadratic one several times it.
test.each(openings)('scans the unfinished start of $name quickly, repeated or drawn out', async ({ opening }) => {
  expect(await millisecondsToScan('', opening, 400_000)).toBeLessThan(1000);
  expect(await millisecondsToScan(opening, 'a1', 400_000)).toBeLessThan(1000);
});

test('scans a stated password that begins like a version quickly', async () => {
  expect(await millisecondsToScan('password is 1.', '23', 100_000, 'a!b')).toBeLessThan(1000);
});

test.each(['password=', 'token="', 'token=“', 'PASSWORD=${', '://a:', 'cookie: a=', 'mysql ', 'END PRIVATE KEY '])(
  'scans a megabyte of %j quickly',
  async (unit) => {
    expect(await millisecondsToScan('', unit, 1e6)).toBeLessThan(2500);
  },
);
