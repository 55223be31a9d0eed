import { expect, test } from 'vitest';
import { addReply, followReply, startNotes, WORTH_TELLING } from '../../../src/core/session/digest/notes';

function kindsBeforeAnEdit(reply: string) {
  const notes = startNotes();
  addReply(notes, reply, 1);
  followReply(notes, 'edit');
  return notes.items.filter(({ weight }) => weight >= WORTH_TELLING).map(({ kind }) => kind);
}

test.each([
  'I’m reviewing the tax tables, since two of them look alike.',
  'PR #48 has a green build, so it can go in tomorrow.',
  'The seed script finished successfully.',
  'As expected, the coupon helper is not defined yet.',
  "If the proxy doesn't work on your laptop:",
  'I have fixed the rounding in both places.',
])('%j is narration', (reply) => {
  expect(kindsBeforeAnEdit(reply)).toEqual([]);
});

test.each([
  ["I'm reading the export in chunks rather than whole.", 'decision'],
  ["I'm checking the signature first because parsing is costly.", 'finding'],
  ['I decided to leave the rename for a second PR.', 'decision'],
  ['The bug is that the total uses the net price instead of the gross.', 'finding'],
  ['The bug is in the cache. Reading from the table instead of it.', 'decision'],
])('%j is a %s', (reply, kind) => {
  expect(kindsBeforeAnEdit(reply)).toEqual([kind]);
});
