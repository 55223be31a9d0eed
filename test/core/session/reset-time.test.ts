import { expect, onTestFinished, test, vi } from 'vitest';
import { readResetTime } from '../../../src/core/session/reset-time';

const iso = (time: string) => new Date(time).toISOString();

test.each([
  ['resets 8pm (Asia/Tokyo)', '2026-07-01T09:43Z', '2026-07-01T11:00Z'],
  ['resets 8am (Asia/Tokyo)', '2026-07-01T20:00Z', '2026-07-01T23:00Z'],
  ['resets 12am (America/Los_Angeles)', '2026-07-02T04:00Z', '2026-07-02T07:00Z'],
  ['resets 12pm (America/Argentina/Buenos_Aires)', '2026-07-02T12:00Z', '2026-07-02T15:00Z'],
  ['resets 3pm (Etc/GMT+5)', '2026-07-02T18:00Z', '2026-07-02T20:00Z'],
  ['resets 15:30 (Asia/Kathmandu)', '2026-07-02T08:00Z', '2026-07-02T09:45Z'],
  ['resets Mon 9am (UTC)', '2027-01-02T12:00Z', '2027-01-04T09:00Z'],
  ['resets tomorrow at 9am (Asia/Tokyo)', '2027-01-02T16:00Z', '2027-01-04T00:00Z'],
  ['resets Feb 29, 9am (UTC)', '2028-02-25T12:00Z', '2028-02-29T09:00Z'],
  ['resets Dec 31, 11pm (America/New_York)', '2027-01-01T01:00Z', '2027-01-01T04:00Z'],
  ['You will regain access on 2027-02-01 at 00:00 UTC.', '2027-01-02T12:00Z', '2027-02-01T00:00Z'],
  ['Please try again in 1h.', '2027-01-02T12:00Z', '2027-01-02T13:00Z'],
  ['Please try again in 20.5s.', '2027-01-02T12:00Z', '2027-01-02T12:00:20.500Z'],
  ['Try again in 2 days 3 hours 5 minutes.', '2027-01-02T12:00Z', '2027-01-04T15:05Z'],
  ['Your quota will reset after 14h22m3s.', '2027-01-02T12:00Z', '2027-01-03T02:22:03Z'],
  ['Please wait for your limit to reset in 3 hours or switch models.', '2027-01-02T12:00Z', '2027-01-02T15:00Z'],
])('%s, written at %s', async (message, written, reset) => {
  expect(await readResetTime(message, written)).toBe(iso(reset));
});

test('a bare clock time is read as it is with other words around it', async () => {
  for (const half of ['am', 'pm', ' PM']) {
    for (let hour = 1; hour <= 12; hour++) {
      for (const time of [`${hour}${half}`, `${hour}:05${half}`]) {
        const [bare, worded] = await Promise.all(
          ['', ' · /upgrade'].map((rest) => readResetTime(`resets ${time} (Asia/Tokyo)${rest}`, '2027-01-02T03:30Z')),
        );
        expect(bare, time).toBeDefined();
        expect(bare, time).toBe(worded);
      }
    }
  }
});

test('a change of the clocks before the reset is allowed for', async () => {
  expect(await readResetTime('resets 4am (Europe/Berlin)', '2026-03-28T23:00Z')).toBe(iso('2026-03-29T02:00Z'));
});

test('a message written just after its minute does not mean tomorrow', async () => {
  expect(await readResetTime('resets 9pm (UTC)', '2027-01-02T21:00:40Z')).toBe(iso('2027-01-02T21:00Z'));
});

test('without a zone the time is this machine’s', async () => {
  vi.stubEnv('TZ', 'America/New_York');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await readResetTime('resets 3:45pm', '2027-01-02T17:00Z')).toBe(iso('2027-01-02T20:45Z'));
  expect(await readResetTime('try again at Nov 10th, 2026 7:04 PM.', '2026-11-08T17:00Z')).toBe(
    iso('2026-11-11T00:04Z'),
  );
});

test.each([
  ['resets 9pm (Mars/Olympus)', '2027-01-02T12:00Z'],
  ['resets 9pm (UTC)', 'not a time'],
  ['try again in 5 minutes', 'not a time'],
  ['Please try again later. Request 4711.', '2027-01-02T12:00Z'],
  ['Limit reached at 9pm', '2027-01-02T12:00Z'],
])('"%s" at %s gives no time', async (message, written) => {
  expect(await readResetTime(message, written)).toBeUndefined();
});
