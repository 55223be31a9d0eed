import { Temporal } from 'temporal-polyfill';

const PARTS = ['year', 'month', 'day', 'weekday', 'hour', 'minute'] as const;
type Stated = Partial<Record<(typeof PARTS)[number], number>>;

/** A message can be written just after the minute that it names. */
const GRACE = { minutes: 2 };

/**
 * Reads the reset time from a limit message written at `writtenAt`. Chrono reads the words but ignores IANA zones, so
 * the wall time is placed with Temporal. A message that names no zone is in this machine's.
 */
export async function readResetTime(message: string, writtenAt: string): Promise<string | undefined> {
  const phrase = /\b(?:resets?|try again|regain access)\b(.*)/i.exec(message)?.[1];
  if (phrase === undefined) return undefined;
  const zone = /\(([\w/+-]+)\)|\b(UTC)\b/.exec(phrase);
  try {
    const written = Temporal.Instant.fromEpochMilliseconds(Date.parse(writtenAt)).toZonedDateTimeISO(
      zone?.[1] ?? zone?.[2] ?? Temporal.Now.timeZoneId(),
    );
    const words = phrase.replace(zone?.[0] ?? '', '');
    const time = bareClockIn(words) ?? (await timeIn(words, written));
    if (!time || time instanceof Date) return time?.toISOString();
    return new Date(nextOccurrence(time, written.subtract(GRACE)).epochMilliseconds).toISOString();
  } catch (error) {
    // An unknown zone or an unreadable timestamp: no time is better than a wrong one.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Most messages say only "9pm", and Chrono's first parse takes as long as all the rest of a handoff. */
function bareClockIn(words: string): Stated | undefined {
  const [, hour, minute = 0, half] = /^ (?:at )?([1-9]|1[0-2])(?::([0-5]\d))? ?([ap])m[ .]*$/i.exec(words) ?? [];
  return half ? { hour: (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0), minute: Number(minute) } : undefined;
}

/** A wait gives the moment itself. */
async function timeIn(words: string, written: Temporal.ZonedDateTime): Promise<Stated | Date | undefined> {
  const { parse } = await import('chrono-node/en');
  // The offset, in minutes, tells which day "tomorrow" is.
  const [parsed] = parse(words, {
    instant: new Date(written.epochMilliseconds),
    timezone: written.offsetNanoseconds / 60e9,
  });
  if (!parsed || parsed.tags().has('result/relativeDate')) return parsed?.date();
  const certain = PARTS.filter((part) => parsed.start.isCertain(part));
  return Object.fromEntries(certain.map((part) => [part, parsed.start.get(part)]));
}

function nextOccurrence(stated: Stated, earliest: Temporal.ZonedDateTime): Temporal.ZonedDateTime {
  const { year, month, day = 1, weekday, hour = 0, minute = 0 } = stated;
  let date = earliest.toPlainDate();
  if (month !== undefined) date = date.with({ year, month, day });
  else if (weekday !== undefined) date = date.add({ days: (weekday - date.dayOfWeek + 7) % 7 });
  const onDate = (when: Temporal.PlainDate): Temporal.ZonedDateTime =>
    when.toZonedDateTime({ timeZone: earliest.timeZoneId, plainTime: { hour, minute } });
  const passed = year === undefined && hasPassed(onDate(date), earliest, month);
  const period = month === undefined ? { days: weekday === undefined ? 1 : 7 } : { years: 1 };
  return onDate(passed ? date.add(period) : date);
}

/** A named date means next year only when it lies well back, as "Jan 2" does on 30 December. */
function hasPassed(time: Temporal.ZonedDateTime, earliest: Temporal.ZonedDateTime, month: number | undefined): boolean {
  return Temporal.ZonedDateTime.compare(time, month === undefined ? earliest : earliest.subtract({ months: 1 })) < 0;
}
