import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { readEntries } from '../../../src/core/ledger/ledger';
import { openProject } from '../../../src/core/system/project';
import { ledgerOf } from '../../../src/core/team/place';
import { readTeam } from '../../../src/core/team/state';
import { repository } from '../../rig/paths.mjs';
import { poll } from '../../rig/poll.mjs';
import { scene } from '../../rig/scene.mjs';

test(
  'eight writers, some killed in mid-write, lose no acknowledged entry to each other or to compaction',
  { timeout: 120_000, retry: 0 },
  async () => {
    const stage = scene();
    const ssr = join(repository, 'test/rig/ledger-writer.ts');
    const output = { entryFileNames: 'writer.mjs' };
    await build({
      configFile: false,
      logLevel: 'silent',
      ssr: { noExternal: true },
      build: { ssr, outDir: join(stage.root, 'out'), rollupOptions: { output } },
    });
    function start(...args) {
      const child = stage.run(process.execPath, [join(stage.root, 'out/writer.mjs'), ...args], { timeout: 100_000 });
      let lines = 0;
      child.stdout.on('data', (chunk) => (lines += String(chunk).split('\n').length - 1));
      stage.onDispose(() => (child.kill('SIGKILL'), child));
      return {
        child,
        reach: (count) =>
          poll(
            () => lines >= count,
            () => `${args} to print ${count} lines`,
          ),
      };
    }
    const others = [start('compact'), start('compact'), start('read')];
    await Promise.all(others.map(({ reach }) => reach(1)));
    const writers = ['', '', '', '', '', '', '300', '700'].map((tearAt, index) =>
      start('write', `w${index}`, '1000', tearAt || '-1'),
    );
    await writers[0].reach(200);
    writers[0].child.kill('SIGKILL');
    await writers[1].reach(500);
    others[0].child.kill('SIGKILL');
    const acknowledged = (await Promise.all(writers.map(({ child }) => child))).map(({ stdout }) =>
      stdout.trim().split('\n'),
    );
    for (const { child } of others) child.kill('SIGKILL');
    expect((await Promise.all(others.map(({ child }) => child))).map(({ stderr }) => stderr)).toEqual(['', '', '']);
    expect(acknowledged.slice(1).map((ids) => ids.length)).toEqual([1000, 1000, 1000, 1000, 1000, 300, 700]);

    const place = { host: stage.host, project: openProject(stage.project) };
    const archive = join(ledgerOf(place), 'archive');
    const archived = readdirSync(archive).flatMap((name) => readEntries(join(archive, name)));
    const live = readEntries(ledgerOf(place)).map(({ id }) => id);
    const kept = new Set([...archived.map(({ id }) => id), ...live]);
    expect(archived.length).toBeGreaterThan(0);
    expect(acknowledged.flat().filter((id) => !kept.has(id))).toEqual([]);
    expect(live).toHaveLength(new Set(live).size);
    const unread = readTeam(place).inbox.map(({ mail }) => mail.id);
    for (const ids of acknowledged) {
      expect(unread.filter((id) => ids.includes(id))).toEqual(ids.filter((_, index) => index % 20 === 0));
    }
  },
);
