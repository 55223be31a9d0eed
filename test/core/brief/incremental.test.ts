import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SOURCES } from '../../../src/core/agents/registry';
import { buildBrief } from '../../../src/core/brief/brief';
import { captureSession } from '../../../src/core/brief/capture';
import { openContext } from '../../../src/core/brief/context';
import { sessionInFile } from '../../../src/core/session/find';
import { listFolder } from '../../../src/core/system/files';
import { generateSessions } from '../../bench/generate.mjs';
import { claudeFixtures, sampleSession } from '../../rig/paths.mjs';
import { scene } from '../../rig/scene.mjs';

const recorded = listFolder(claudeFixtures).filter((name) => /^[a-z]\d?-.*\.jsonl$/.test(name));

test('any split of a file into appends gives the brief of one cold read', async () => {
  const { host, home, project, root } = scene();
  const context = await openContext(host, project);
  const generated = [1, 2, 3].map((seed) => generateSessions({ home, cwd: project, mb: 0.3, seed, limit: true }).file);
  const files = [...generated, sampleSession, ...recorded.map((name) => join(claudeFixtures, name))];
  const briefOf = async (reading, session) => (await buildBrief(reading, await captureSession(reading, session))).text;
  let run = 0;
  const cuts = fc.array(fc.integer({ min: 0, max: 100_000 }), { minLength: 1, maxLength: 12 });
  const property = fc.property(fc.constantFrom(...files), cuts, async (file, places) => {
    const bytes = readFileSync(file);
    const session = { ...sessionInFile(SOURCES, file), path: join(root, `${run++}.jsonl`) };
    let from = 0;
    for (const to of places.map((place) => Math.floor((bytes.length * place) / 100_000)).sort((a, b) => a - b)) {
      appendFileSync(session.path, bytes.subarray(from, to));
      await captureSession(context, session);
      from = to;
    }
    appendFileSync(session.path, bytes.subarray(from));
    expect(await briefOf(context, session)).toBe(await briefOf({ ...context, uncached: true }, session));
  });
  await fc.assert(property, { seed: 20270104, numRuns: 60 });
});

test('the saved digest does not grow with the session', async () => {
  const { story, brief, state } = scene();
  const session = story().user('Work.').say('Ok.');
  const sizeAfter = async (from, to) => {
    const lines = [];
    for (let index = from; index < to; index++) {
      lines.push({
        type: 'user',
        message: { role: 'user', content: `Request ${index}: ${'please '.repeat(30)}do it` },
      });
      lines.push({
        type: 'assistant',
        message: { content: [{ type: 'text', text: `Going with plan ${index}, because it is safer.` }] },
      });
    }
    writeFileSync(session.file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''), { flag: 'a' });
    await brief();
    return statSync(state('cache/digests', listFolder(state('cache/digests'))[0])).size;
  };
  const first = await sizeAfter(1000, 2000);
  expect(await sizeAfter(2000, 9000)).toBeLessThan(first * 1.1);
});
