import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readJournal, restoreFiles, writeJournalled } from '../../../src/core/baton/store/journal';
import { scene } from '../../rig/scene.mjs';
import { fakeAnthropicKey } from '../../rig/secrets.mjs';

test('a journal shows no old text, and still gives back every byte', () => {
  const { write, read, state, project } = scene();
  const old = Buffer.from(`caf\xe9 ${fakeAnthropicKey()}\r\n`, 'latin1');
  const [file, journal] = [write('RESUME.md', old), state('journal.json')];
  writeJournalled(journal, project, new Map([[file, 'New, with half a pair: \ud83d\n']]));
  const stored = Buffer.from(JSON.parse(read(journal)).files[0].before.base64, 'base64');
  expect(read(journal) + stored.toString('latin1')).not.toContain('sk-ant-');
  restoreFiles(readJournal(journal)!);
  expect(readFileSync(file)).toEqual(old);
});
