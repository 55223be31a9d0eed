import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fit, headingOf } from '../../../src/core/brief/fit';
import { estimateTokens } from '../../../src/core/brief/tokens';

const words = fc.oneof(fc.lorem({ maxCount: 60 }), fc.string({ unit: 'grapheme', minLength: 1, maxLength: 40 }));
const item = fc
  .array(fc.tuple(words, fc.integer({ min: 0, max: 110 })), { minLength: 1, maxLength: 3 })
  .map((parts) => {
    // Each form is longer than the one before, and worth no more.
    const scores = parts.map(([, score]) => score).sort((a, b) => b - a);
    const textOf = (level) =>
      parts
        .slice(0, level + 1)
        .map(([text]) => text)
        .join(' ');
    return { forms: scores.map((score, level) => ({ text: textOf(level), score })), sources: [] };
  });
const sections = fc.array(
  fc.record({ title: fc.lorem(), score: fc.nat(100), floor: fc.nat(5), items: fc.array(item, { maxLength: 6 }) }),
  { maxLength: 6 },
);
const SEEDED = { seed: 20270104, numRuns: 200 };

test('what is chosen never passes the budget', async () => {
  const property = fc.property(sections, fc.nat(600), (given, budget) => {
    const shown = fit(given, budget).flatMap(({ section, levels }) => {
      const texts = levels.flatMap((level, index) => section.items[index].forms[level]?.text ?? []);
      return texts.length > 0 ? [headingOf(section), ...texts] : [];
    });
    expect(shown.reduce((sum, text) => sum + estimateTokens(text) + 1, 0)).toBeLessThanOrEqual(budget);
  });
  await fc.assert(property, SEEDED);
});

test('with room for all, every item is whole', async () => {
  const property = fc.property(sections, (given) => {
    const whole = given.map(({ items }) => items.map(({ forms }) => forms.length - 1));
    expect(fit(given, 1e6).map(({ levels }) => levels)).toEqual(whole);
  });
  await fc.assert(property, SEEDED);
});
