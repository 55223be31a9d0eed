import { readdirSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SOURCES } from '../../../src/core/agents/registry';
import { digestFold } from '../../../src/core/session/digest/digest';
import { sessionInFile } from '../../../src/core/session/find';
import { foldSession } from '../../../src/core/session/fold';
import { createDesk, fixture, jsonl } from './reading';

const recorded = ['claude', 'codex', 'copilot', 'gemini', 'opencode']
  .flatMap((agent) => readdirSync(fixture(agent)).map((name) => `${agent}/${name}`))
  .filter((name) => /\.jsonl?$/.test(name));

describe.each(recorded)('%s', (name) => {
  const text = readFileSync(fixture(name), 'utf8');
  const isLog = name.endsWith('.jsonl');

  test('reads the same with a BOM, CRLF, and in a log a corrupt line and a torn last one', async () => {
    const { sandbox, read } = createDesk();
    const damaged = isLog ? `${text.replace('\n', '\n{"type": "cor\n')}{"text":"é` : text;
    const bytes = Buffer.from(`\uFEFF${damaged.replaceAll('\n', '\r\n')}`);
    const reading = async (path: string) => {
      const { session, events } = await read(path);
      return [session.id, session.cwd, events.map((event) => ({ ...event, turn: 0 }))];
    };
    expect(await reading(sandbox.write('s', isLog ? bytes.subarray(0, -1) : bytes))).toEqual(
      await reading(fixture(name)),
    );
  });

  test('survives fields of the wrong type', async () => {
    const { sandbox, reading } = createDesk();
    const { source } = sessionInFile(SOURCES, fixture(name));
    const strays = fc.constantFrom(null, 7, -1e20, '', 'toString', true, [], [null], {});
    const swaps = fc.array(fc.option(fc.tuple(strays), { freq: 2 }), { minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.property(swaps, fc.integer({ min: 3, max: 40 }), async (values, every) => {
        let count = 0;
        const swap = (key: string, value: unknown) =>
          key && ++count % every === 0 ? values[(count / every) % values.length]?.[0] : value;
        const records = (isLog ? text.trim().split('\n') : [text]).map((json) => JSON.parse(json, swap));
        const session = { source, path: sandbox.write('s', jsonl(records)) };
        await expect(foldSession(session, digestFold(0), { ...reading, uncached: true })).resolves.toBeDefined();
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});
