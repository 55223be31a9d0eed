import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generateSessions } from '../../../bench/generate.mjs';
import { createDesk, eventsFold, fixture } from '../../session/reading';
import { claudeSource } from '../../../../src/core/agents/claude/source';
import { foldSession } from '../../../../src/core/session/fold';

/** A space after the opening brace defeats every short cut. */
async function expectSameWhenParsedWhole({ sandbox, reading }, text) {
  const [skimmed, whole] = await Promise.all(
    [text, text.replace(/^\{/gm, '{ ')].map(async (lines, index) => {
      const path = sandbox.write(`${index}.jsonl`, lines);
      const { events } = (await foldSession({ path, source: claudeSource }, eventsFold, reading)).state;
      // A result's time is not used, and so not skimmed.
      return events.map((event) => (event.kind === 'result' ? { ...event, at: undefined } : event));
    }),
  );
  expect(skimmed).not.toEqual([]);
  expect(skimmed).toEqual(whole);
}

test.each(readdirSync(fixture('claude')).filter((name) => name.endsWith('.jsonl')))('skims %s faithfully', (name) =>
  expectSameWhenParsedWhole(createDesk(), readFileSync(fixture(`claude/${name}`), 'utf8')),
);

test.each(['/home/demo/shop', '/home/démo/店', 'C:\\Users\\demo', '/a "quoted" folder', '/a {b}","c'])(
  'skims a session in %s',
  (cwd) => {
    const desk = createDesk();
    const { file } = generateSessions({ home: desk.sandbox.home, cwd: '/PLACE', mb: 0.2, seed: 1, limit: true });
    const text = readFileSync(file, 'utf8').replaceAll('"cwd":"/PLACE"', `"cwd":${JSON.stringify(cwd)}`);
    return expectSameWhenParsedWhole(desk, text);
  },
);
