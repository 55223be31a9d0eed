import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli, scene } from './rig/scene.mjs';
import { seeded } from './rig/secrets.mjs';
import { missing, toolPath } from './rig/tools.mjs';

describe.skipIf(missing('oldest-node'))("on the oldest editor's Node", () => {
  test('every bundled library loads', async () => {
    const folder = join(dirname(cli), 'chunks');
    // Chunks share code with the entries, which run as they load. The worker's cannot run here.
    const chunks = readdirSync(folder)
      .map((name) => join(folder, name))
      .filter((file) => !readFileSync(file, 'utf8').includes('../worker.cjs'));
    const script = `process.argv = ['', '', '--version']; for (const file of ${JSON.stringify(chunks)}) require(file);`;
    const { exitCode, stderr } = await scene().run(toolPath('oldest-node'), ['-'], { input: script });
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  });

  test('a handoff is redacted, sent and counted', async () => {
    const { run, story, plugin, git } = scene();
    const relay = (...args) => run(toolPath('oldest-node'), [cli, ...args], { reject: true });
    git('init');
    const briefs = plugin('keeper');
    story()
      .user(`Build the cart with shpat_${seeded(1)(32)}.`)
      .say('On it.')
      .limit();
    await relay('handoff', '--to', 'keeper', '--redact');
    expect(briefs()).toEqual([expect.stringContaining('Build the cart with [REDACTED:shopify-token]')]);
    expect(JSON.parse((await relay('stats', '--json')).stdout)).toMatchObject({ successful: 1 });
  });
});
