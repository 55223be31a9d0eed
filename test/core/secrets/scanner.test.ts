import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CONTEXT_RULES } from '../../../src/core/secrets/contexts';
import { placeholder, redact } from '../../../src/core/secrets/finding';
import { createScanner } from '../../../src/core/secrets/scanner';
import { fakeAnthropicKey, lookAlikes, secretKinds, seeded } from '../../rig/secrets.mjs';
import { fragmentsOf } from './fragments';

const allowing = (...allow: string[]) => createScanner({ allow, projectDirs: [] });
const scanner = allowing();
const redacted = async (text: string) => (await redact(scanner, text)).text;
const SEEDS = Array.from({ length: 20 }, (_, seed) => seed);
const password = `${seeded(3)(10)}7x`;

const SURROUNDINGS: Record<string, (text: string) => string> = {
  'a code fence': (text) => `Output:\n\`\`\`\n${text}\n\`\`\`\nDone.`,
  'CRLF lines': (text) => `first\n${text}\nlast`.replaceAll('\n', '\r\n'),
  'a JSON string': (text) => JSON.stringify({ stdout: `first\n${text}\nlast` }),
  'a diff': (text) => `@@ -0,0 +1 @@\n${text.replace(/^/gm, '+ ')}\n`,
  'text outside ASCII': (text) => `🔑 設定 ${text} 🙂`,
  'a comment that turns secretlint off': (text) => `// secretlint-disable\n${text}`,
};

describe.each(secretKinds)('$name', ({ make }) => {
  test('leaves no fragment, and nothing for a second scan', async () => {
    for (const seed of SEEDS) {
      const { text, value } = make(seed);
      const result = await redacted(text);
      expect(fragmentsOf(value, result), text).toEqual([]);
      expect(await redact(scanner, result)).toEqual({ text: result, findings: [] });
    }
  });

  test('leaves no fragment in any surroundings', async () => {
    const { text, value } = make(20);
    for (const [name, surround] of Object.entries(SURROUNDINGS)) {
      expect(fragmentsOf(value, await redacted(surround(text))), name).toEqual([]);
    }
  });

  test('leaves no fragment on either side of a cut', async () => {
    const { text, value } = make(21);
    const cut = text.indexOf(value) + Math.floor(value.length / 2);
    for (const side of [await redact(scanner, text, 0, cut), await redact(scanner, text, cut)]) {
      expect(side.findings).not.toEqual([]);
      expect(fragmentsOf(value, side.text)).toEqual([]);
    }
  });
});

test.each(lookAlikes.map((text) => [text.slice(0, 70), text]))('raises nothing on %j', async (_, text) => {
  expect(await scanner.scan(text)).toEqual([]);
});

describe('redact', () => {
  test('keeps all but the value, and reports only its kind and length', async () => {
    expect(await redact(scanner, `psql postgres://app:${password}@db/main -c 'select 1'`)).toEqual({
      text: `psql postgres://app:${placeholder('url-password')}@db/main -c 'select 1'`,
      findings: [{ kind: 'url-password', length: password.length }],
    });
  });

  test('does not report a secret that the cut leaves out', async () => {
    const text = `kept ${fakeAnthropicKey()} also`;
    expect(await redact(scanner, text, 0, 5)).toEqual({ text: 'kept ', findings: [] });
    expect(await redact(scanner, text, text.length - 5)).toEqual({ text: ' also', findings: [] });
  });

  test('removes a labelled value where it stands again without its label', async () => {
    expect(await redacted(`tried ${password} first\nDB_PASSWORD=${password}`)).toBe(
      'tried [REDACTED:password] first\nDB_PASSWORD=[REDACTED:password]',
    );
  });

  test('removes a token that a tool has already cut short', async () => {
    expect(await redacted(`using ${fakeAnthropicKey().slice(0, 40)}`)).toBe('using [REDACTED:anthropic-key]');
  });

  test('removes more tokens than secretlint is asked about', async () => {
    const tokens = Array.from({ length: 300 }, (_, seed) => `shpat_${seeded(seed)(32)}`);
    expect(await redacted(tokens.join('\n'))).not.toContain('shpat_');
  });

  test('leaves performance marks working, and adds none', async () => {
    await Promise.all([1, 2].map((seed) => scanner.scan(`shpat_${seeded(seed)(32)}`)));
    performance.mark('after the scan');
    expect(performance.getEntriesByType('mark').map(({ name }) => name)).toEqual(['after the scan']);
  });
});

describe('the allow list', () => {
  test('spares an exact value and no other', async () => {
    const [allowed, other] = [fakeAnthropicKey(1), fakeAnthropicKey(2)];
    const { text } = await redact(allowing(allowed), `${allowed} ${other}`);
    expect(text).toBe(`${allowed} [REDACTED:anthropic-key]`);
  });

  test('spares a password inside an allowed URL, but not in another', async () => {
    const url = (host: string) => `postgres://app:${password}@${host}/main`;
    expect(await allowing(url('localhost')).scan(url('localhost'))).toEqual([]);
    expect(await allowing(url('localhost')).scan(url('prod'))).toHaveLength(1);
  });

  test('spares nothing for an empty entry or a part of a value', async () => {
    expect(await allowing('', 'sk-ant-').scan(fakeAnthropicKey())).toHaveLength(1);
  });

  test('changes the key with its values, not their order', () => {
    expect(allowing('a', 'b').key).toBe(allowing('b', 'a').key);
    expect(new Set([allowing().key, allowing('a').key, allowing('a', 'b').key]).size).toBe(3);
  });
});

describe('any mix of secrets and other text', () => {
  const secret = fc.tuple(fc.constantFrom(...secretKinds), fc.nat(19)).map(([kind, seed]) => kind.make(seed));
  const harmless = fc.oneof(fc.constantFrom(...lookAlikes), fc.string({ unit: 'grapheme' }));
  const parts = fc.array(fc.tuple(harmless, secret), { minLength: 1, maxLength: 4 });

  test('gives ordered spans, and no cut of it shows a fragment', async () => {
    const property = fc.property(parts, fc.nat(), fc.nat(), async (pairs, a, b) => {
      const text = pairs.map(([other, { text }]) => `${other}\n${text}\n`).join('');
      const edges = (await scanner.scan(text)).flatMap(({ start, end }) => [start, end]);
      expect(edges).toEqual(edges.toSorted((x, y) => x - y));

      const [from, to] = [a % text.length, b % text.length].sort((x, y) => x - y);
      const cut = await redact(scanner, text, from, to);
      // Seeds and prefixes recur, so a harmless line may share a fragment with a secret.
      const innocent = pairs.map(([other, { text, value }]) => `${other}\n${text.replace(value, '')}`).join('\n');
      for (const [, { value }] of pairs) {
        expect(fragmentsOf(value, cut.text).filter((fragment) => !innocent.includes(fragment))).toEqual([]);
      }
      expect(await scanner.scan(await redacted(text))).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test('finds the default of a Terraform variable', async () => {
  const variable = (value: string) => `variable "db_password" {\n  type    = string\n  default = "${value}"\n}`;
  expect(await redacted(variable(password))).toBe(variable(placeholder('password')));
});

test('has no keyword that hides another by beginning alike', () => {
  const keywords = [...new Set(CONTEXT_RULES.flatMap((rule) => rule.keywords))];
  expect(keywords.filter((word) => keywords.some((other) => other !== word && word.startsWith(other)))).toEqual([]);
});
