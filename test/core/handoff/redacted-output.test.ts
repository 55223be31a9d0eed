import { expect, test } from 'vitest';
import { redactedOutput } from '../../../src/core/handoff/redacted-output';
import { createScanner } from '../../../src/core/secrets/scanner';
import { b62, reseed } from '../../bench/random.mjs';

test.each([25, 190])('a key of %i lines shows no part of itself as it streams', async (count) => {
  reseed('key');
  const body = [...Array.from({ length: count }, () => b62(64)), 'abcdefgh'];
  const marker = (word) => `-----${word} RSA ${'PRIVATE'} KEY-----`;
  let shown = '';
  const output = redactedOutput(createScanner({ allow: [], projectDirs: [] }), {
    write: (text) => (shown += text),
    end() {},
  });
  for (const line of ['Here:', marker('BEGIN'), ...body, marker('END'), 'Done']) output.write(`${line}\n`);
  await output.passed();
  expect(body.filter((line) => shown.includes(line))).toEqual([]);
  expect(shown).toMatch(/^Here:\n[^]*\nDone\n$/);
});
