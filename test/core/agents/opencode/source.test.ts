import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SOURCES } from '../../../../src/core/agents/registry';
import { candidates, sessionByPrefix } from '../../../../src/core/session/find';
import { openDatabase } from '../../../../src/core/system/sqlite';
import { user } from '../claude/records';
import { createDesk, fixture } from '../../session/reading';

const [STORED, LOGGED] = ['ses_d289c0b4effeXN58ACzY2mFAHX', 'ses_d28948b48ffecW8Q184U8pa5em'];
const database = readFileSync(fixture('opencode/opencode.db'));
const log = readFileSync(fixture('opencode/opencode.db-wal'));

function setUp(bytes: Uint8Array = database) {
  const desk = createDesk();
  const path = desk.sandbox.write(join(desk.sandbox.home, '.local/share/opencode/opencode.db'), bytes);
  return {
    ...desk,
    path,
    writeLog: (content: Uint8Array) => desk.sandbox.write(`${path}-wal`, content),
    ids: () => candidates(desk.host, SOURCES).map(({ id }) => id),
    readId: (id: string) => desk.read(sessionByPrefix(desk.host, SOURCES, id)),
  };
}

test('reads the rows in the database and those only in its log, like their exports', async () => {
  const { writeLog, ids, readId, read, path } = setUp();
  expect(ids()).toEqual([STORED]);
  writeLog(log);
  expect(ids()).toEqual([LOGGED, STORED]);
  expect((await readId(STORED)).events).toEqual((await read(fixture('opencode/1.19-export-retry-wait.json'))).events);
  expect((await readId(LOGGED)).events).toEqual((await read(fixture('opencode/1.19-export-429-failed.json'))).events);
  expect([readFileSync(path).equals(database), readFileSync(`${path}-wal`).equals(log)]).toEqual([true, true]);
});

test.each([
  ['half written', log.subarray(0, -100)],
  ['corrupt', Buffer.concat([log.subarray(0, -100), Buffer.alloc(100, 7)])],
])('a last commit that is %s is left for the next read', async (_, damaged) => {
  const { writeLog, readId } = setUp();
  writeLog(damaged);
  const before = await readId(LOGGED);
  writeLog(log);
  expect([before.edited.length, before.limit, (await readId(LOGGED)).limit?.kind]).toEqual([1, undefined, 'billing']);
});

test.each([
  ['by time', ''],
  [
    'by session alone',
    `DROP INDEX message_session_time_created_id_idx; CREATE INDEX message_session_idx ON message (session_id);
     DROP INDEX part_message_id_id_idx; CREATE INDEX part_message_idx ON part (message_id)`,
  ],
])(
  'a long session, indexed %s, reads like its export after each growth, rewrite, undo and deletion',
  async (_, sql) => {
    const { sandbox, path, read, readId } = setUp();
    const stored = await openDatabase(new Uint8Array(database));
    stored.run(`DELETE FROM message; DELETE FROM part; ${sql}`);
    const messages = [];
    const say = (count: number) => {
      for (let left = count; left > 0; left--) {
        const id = `msg_${crypto.randomUUID()}`;
        const info = { id, role: messages.length % 3 ? 'assistant' : 'user' };
        const part = { type: 'text', text: `Words of ${id}.` };
        const time = messages.push({ info, parts: [part] });
        stored.run('INSERT INTO message VALUES (?, ?, ?3, ?3, ?)', [id, STORED, time, JSON.stringify(info)]);
        stored.run('INSERT INTO part VALUES (?1, ?1, ?, 0, 0, ?)', [id, STORED, JSON.stringify(part)]);
      }
    };
    const expectToShow = async (count: number) => {
      sandbox.write(path, stored.export());
      const exported = { info: { id: STORED, title: 'New session - 2027-' }, messages: messages.slice(0, count) };
      const { events } = await read(sandbox.write(`${crypto.randomUUID()}.json`, JSON.stringify(exported)));
      expect(events).toHaveLength(count);
      expect((await readId(STORED)).events.filter(({ kind }) => kind !== 'context')).toEqual(events);
    };
    const undoFrom = (index?: number) =>
      stored.run('UPDATE session SET revert = ?', [JSON.stringify({ messageID: messages[index]?.info.id })]);

    say(1100);
    await expectToShow(1100);
    const newest = messages.at(-1);
    newest.parts[0].text += ' And more.';
    stored.run('UPDATE part SET data = ? WHERE id = ?', [JSON.stringify(newest.parts[0]), newest.info.id]);
    say(50);
    await expectToShow(1150);
    for (const index of [1140, 600, undefined]) {
      undoFrom(index);
      await expectToShow(index ?? 1150);
    }
    stored.run('DELETE FROM message WHERE id = ?', [messages.splice(7, 1)[0].info.id]);
    await expectToShow(1149);
    stored.run('UPDATE message SET rowid = rowid + 5000');
    await expectToShow(1149);
    stored.run('UPDATE session SET revert = ?', [JSON.stringify({ messageID: 'msg_gone' })]);
    await expectToShow(1149);
  },
);

test('the database as a transcript is its newest session, or the one after a #', async () => {
  const { writeLog, read, path } = setUp();
  writeLog(log);
  expect([(await read(path)).session.id, (await read(`${path}#${STORED}`)).session.id]).toEqual([LOGGED, STORED]);
  await expect(async () => read(`${path}#ses_none`)).rejects.toThrow(/holds no session ses_none/);
});

test("finds the project's sessions where OPENCODE_DB says, with children as subagents", async () => {
  const { sandbox, sessionsOf } = createDesk();
  const made = await openDatabase();
  made.run('CREATE TABLE session (id, parent_id, directory, time_updated)');
  made.run("INSERT INTO session VALUES ('own', NULL, ?1, 1), ('child', 'own', ?1, 2), ('other', NULL, '/other', 3)", [
    sandbox.project,
  ]);
  Object.assign(sandbox.env, { XDG_DATA_HOME: join(sandbox.root, 'data'), OPENCODE_DB: 'work.db' });
  const path = sandbox.write(join(sandbox.root, 'data/opencode/work.db'), made.export());
  expect(sessionsOf().map((session) => [session.id, session.source.subagentFiles?.(session)])).toEqual([
    ['own', [`${path}#child`]],
  ]);
});

test("a corrupt database is named, and hides no other agent's sessions", async () => {
  const { sandbox } = setUp(Buffer.concat([database.subarray(0, 100), Buffer.alloc(4000, 9)]));
  sandbox.addClaudeSession([user('Go')]);
  const { stdout, stderr } = await sandbox.relay(['--json', 'sessions']);
  expect(JSON.parse(stdout)).toMatchObject([{ agent: 'claude' }]);
  expect(stderr).toMatch(/opencode\.db: the database is corrupt/);
});

test('an index that is out of order is an error, and is not read for ever', async () => {
  const stored = await openDatabase(new Uint8Array(database));
  stored.run(`DELETE FROM message; WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
    INSERT INTO message SELECT 'm' || i, '${STORED}', 1000 + i, 0, '{}' FROM n; VACUUM`);
  const bytes = Buffer.from(stored.export());
  // Each key is a session, two bytes of time and an id. These times now run backwards.
  for (const { index } of bytes.toString('latin1').matchAll(new RegExp(String.raw`(?<=${STORED})..m\d`, 'gs')))
    bytes.writeUInt16BE(3000 - bytes.readUInt16BE(index), index);
  await expect(setUp(bytes).readId(STORED)).rejects.toThrow(/opencode\.db#\w+: it is corrupt/);
});
