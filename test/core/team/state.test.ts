import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { recentEntries } from '../../../src/core/handoff/history';
import { appendEntry, readEntries } from '../../../src/core/ledger/ledger';
import { clearLedger, compactLedger } from '../../../src/core/team/board/compaction';
import { unreadOf } from '../../../src/core/team/inboxes';
import { ledgerOf } from '../../../src/core/team/place';
import { recordFact } from '../../../src/core/team/record';
import { isOpen, isPending, readProjectState, readTeam, TEAM_FOLD } from '../../../src/core/team/state';
import { readTimeline } from '../../../src/core/team/board/timeline';
import { scene } from '../../rig/scene.mjs';

const DRAFTS = {
  message: (about) => ({ type: 'message', to: 'codex', about }),
  handoff: () => ({ type: 'task', kind: 'handoff', to: 'codex' }),
  deliberation: () => ({ type: 'task', kind: 'deliberation', to: 'codex' }),
  note: (about) => ({ type: 'note', about }),
  cancel: (about) => ({ type: 'note', about, outcome: 'cancelled' }),
  read: (about) => ({ type: 'receipt', about, state: 'read' }),
  deliver: (about) => ({ type: 'receipt', about, state: 'delivered' }),
  proposal: () => ({ type: 'proposal', evidence: [] }),
  decision: (about) => ({ type: 'decision', about, verdict: 'rejected' }),
  job: () => ({ type: 'job', state: 'done', purpose: 'review', tokens: 5, usd: 0.5 }),
};
const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(DRAFTS), 'fold'), fc.nat(8)), {
  minLength: 20,
  maxLength: 400,
  size: 'max',
});
const plain = (value) => JSON.parse(JSON.stringify(value));

function play(place, script) {
  const ids = [];
  for (const [name, back] of script) {
    if (name === 'fold') expect(plain(unreadOf(place, 'codex'))).toEqual(plain(readTeam(place).inbox));
    else
      ids.push(
        recordFact(place, { by: 'claude', text: 'é'.repeat(200), ...DRAFTS[name]([ids.at(-1 - back) ?? 'none']) }).id,
      );
  }
}

function places() {
  const { host } = scene();
  let count = 0;
  return () => ({ host, project: { id: `p${count++}`, root: '/none' } });
}

test('a fold from snapshots equals a fold from the start, even after a snapshot is damaged', async () => {
  const fresh = places();
  const property = fc.property(steps, (script) => {
    const place = fresh();
    play(place, script);
    const whole = TEAM_FOLD.start();
    for (const entry of readEntries(ledgerOf(place))) TEAM_FOLD.apply(whole, entry);
    expect(plain(readProjectState(place))).toEqual(plain(whole));
    rmSync(join(ledgerOf(place), 'folds'), { recursive: true, force: true });
    writeFileSync(join(ledgerOf(place), 'folds'), '{');
    expect(plain(readProjectState(place))).toEqual(plain(whole));
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
});

test('an inbox is read from a snapshot that holds nothing of the board', () => {
  const place = places()();
  const round = [['handoff'], ['read', 0], ['cancel', 1], ['job'], ['proposal']];
  play(place, [...Array(50).fill(round).flat(), ['message']]);
  expect(unreadOf(place, 'codex')).toMatchObject([{ mail: { type: 'message' } }]);
  const folds = join(ledgerOf(place), 'folds');
  expect(readdirSync(folds).map((name) => statSync(join(folds, name)).size < 1000)).toEqual([true]);
});

test.each([compactLedger, clearLedger])('%o changes nothing that is unread, open, pending or spent', async (shrink) => {
  const fresh = places();
  const liveOf = (place) => {
    const { inbox, tasks, proposals } = readTeam(place);
    return plain([inbox, tasks.filter(isOpen), proposals.filter(isPending), readProjectState(place).spend]);
  };
  let dropped = 0;
  const property = fc.property(steps, async (script) => {
    const place = fresh();
    play(place, script);
    const before = liveOf(place);
    dropped += (await shrink(place, true)).dropped;
    expect(liveOf(place)).toEqual(before);
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
  expect(dropped).toBeGreaterThan(0);
});

test('megabytes of team talk push no handoff out, and the timeline pages through them', async () => {
  const place = places()();
  appendEntry(ledgerOf(place), { type: 'handoff', id: 'first', task: 'Build "IT"' });
  const ids = Array.from(
    { length: 400 },
    () => recordFact(place, { type: 'note', by: 'codex', text: 'x'.repeat(10_000) }).id,
  );
  const seen = [];
  for (let page = { next: undefined }; page.next || seen.length === 0; seen.push(...page.entries.map(({ id }) => id))) {
    page = readTimeline(place, { limit: 70, before: page.next });
  }
  expect(seen.reverse()).toEqual(['first', ...ids]);
  expect(readTimeline(place, { limit: 5, text: 'build "it"' }).entries).toMatchObject([{ id: 'first' }]);
  expect(recentEntries(place)).toMatchObject([{ id: 'first' }]);
  await clearLedger(place, true);
  expect(recentEntries(place)).toMatchObject([{ id: 'first' }]);
});
