import { appendFileSync, truncateSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withSnapshot } from '../../../../src/core/session/database/snapshot';
import { tablesIn } from '../../../../src/core/session/database/table';
import { openDatabase } from '../../../../src/core/system/sqlite';
import { createDesk } from '../reading';

async function bytesOf(rows: [string, number][], pageSize = 4096) {
  const database = await openDatabase();
  database.run(`PRAGMA page_size = ${pageSize}`);
  database.run(
    'CREATE TABLE t (`skip` decimal(9, 2) DEFAULT \'a,b\', `words` text, "count" integer, UNIQUE (words, skip))',
  );
  for (const row of rows) database.run('INSERT INTO t VALUES (NULL, ?, ?)', row);
  const bytes = database.export();
  database.close();
  return bytes;
}

test('a table gives what SQLite stored, at any page and row size', async () => {
  const { sandbox } = createDesk();
  const words = fc.tuple(fc.constantFrom('a', 'é日😀'), fc.nat(3000)).map(([unit, count]) => unit.repeat(count));
  const count = fc.oneof(fc.integer({ min: -2, max: 2 }), fc.integer(), fc.maxSafeInteger());
  const tables = fc.array(fc.tuple(words, count), { maxLength: 150, size: 'max' });
  await fc.assert(
    fc.property(tables, fc.constantFrom(512, 4096, 65_536), async (rows, pageSize) => {
      const path = sandbox.write('t.db', await bytesOf(rows, pageSize));
      const expected = rows.map(([text, number]) => ({ words: text, count: number }));
      expect(withSnapshot(path, (snapshot) => tablesIn(snapshot)('t').rows(['count', 'words']))).toEqual(expected);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('an index finds, orders and counts rows as SQLite does, also after deletions', async () => {
  const { sandbox } = createDesk();
  const owners = ['a', 'ab', 'b', 'c'.repeat(300), 'd'.repeat(1500)];
  const row = fc.tuple(fc.constantFrom(null, ...owners), fc.option(fc.integer({ min: -5, max: 2 ** 30 })), fc.nat(900));
  const tables = fc.array(row, { maxLength: 600, size: 'max' });
  await fc.assert(
    fc.property(tables, fc.constantFrom(512, 4096), fc.nat(), async (rows, pageSize, pick) => {
      const database = await openDatabase();
      database.run(`PRAGMA page_size = ${pageSize}; CREATE TABLE t (id text PRIMARY KEY, owner text, at integer, data text);
        CREATE INDEX partial ON t (owner) WHERE at > 9; CREATE INDEX backwards ON t (owner, at DESC);
        CREATE INDEX plain ON t (\`owner\`, "at"); BEGIN`);
      for (const [index, [owner, at, size]] of rows.entries())
        database.run('INSERT INTO t VALUES (?, ?, ?, ?)', [`id${index}`, owner, at, `${index}${'é'.repeat(size)}`]);
      database.run('DELETE FROM t WHERE rowid % 7 = 0; COMMIT');
      withSnapshot(sandbox.write('t.db', database.export()), (snapshot) => {
        const table = tablesIn(snapshot)('t');
        const index = table.index('owner');
        const read = (key) => ['id', 'data'].map((column) => table.row(key)(column).toString());
        for (const owner of [...owners, 'aa']) {
          const sql = 'SELECT id, data FROM t WHERE owner = ? ORDER BY at, rowid';
          const expected = database.exec(sql, [owner])[0]?.values ?? [];
          const keys = index.keys([owner]);
          expect(keys.map(read)).toEqual(expected);
          if (keys.length === 0) continue;
          const at = pick % keys.length;
          expect(index.keys(keys[at], [owner], 9)).toEqual(keys.slice(at, at + 9));
          expect(index.count([owner], keys[at])).toBe(at + 1);
          expect(table.index('id').keys([expected[at][0]]).map(read)).toEqual([expected[at]]);
        }
        expect(() => table.index('at')).toThrow('its table t has no index on at');
      });
      database.close();
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('pages that lead back to themselves are corrupt', async () => {
  const bytes = Buffer.from(
    await bytesOf(
      Array.from({ length: 9 }, () => ['a'.repeat(400), 1]),
      512,
    ),
  );
  // The table's root is the second page. This is its rightmost child.
  bytes.writeUInt32BE(2, 512 + 8);
  const path = createDesk().sandbox.write('t.db', bytes);
  expect(() => withSnapshot(path, (snapshot) => tablesIn(snapshot)('t').rows([]))).toThrow('corrupt');
  expect(() => withSnapshot(path, (snapshot) => tablesIn(snapshot)('t').row([9]))).toThrow('corrupt');
});

test.each([
  ['a cell outside its page', (bytes: Buffer) => bytes.fill(255, 512 + 8, 512 + 10)],
  ['a long row whose last page is cut off', (bytes: Buffer) => bytes.subarray(0, -512)],
])('%s is corrupt', async (_, damage) => {
  const path = createDesk().sandbox.write('t.db', damage(Buffer.from(await bytesOf([['a'.repeat(2000), 1]], 512))));
  expect(() => withSnapshot(path, (snapshot) => tablesIn(snapshot)('t').rows(['words']))).toThrow('corrupt');
});

test('a read loads only the pages that it needs', async () => {
  const path = createDesk().sandbox.write('t.db', await bytesOf([['one', 1]]));
  // Sparse, so it takes no room on disk.
  truncateSync(path, 3 * 2 ** 30);
  const buffered = withSnapshot(path, (snapshot) => {
    expect(tablesIn(snapshot)('t').rows(['words'])).toEqual([{ words: 'one' }]);
    return process.memoryUsage().arrayBuffers;
  });
  expect(buffered).toBeLessThan(2 ** 29);
});

test('a read is repeated while the database changes under it, but not for ever', async () => {
  const path = createDesk().sandbox.write('t.db', await bytesOf([]));
  const readsWhenChanged = (times: number) => {
    let reads = 0;
    return withSnapshot(path, () => {
      if (++reads <= times) appendFileSync(path, Buffer.alloc(4096));
      return reads;
    });
  };
  expect(readsWhenChanged(2)).toBe(3);
  expect(() => readsWhenChanged(Infinity)).toThrow(/kept changing/);
});
