import { cpSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../package.json';
import { repository } from './rig/paths.mjs';
import { scene } from './rig/scene.mjs';

test('the tarball holds only the CLI, installs offline, and hands off', async () => {
  const { root, run, write, story, plugin } = scene();
  const [copy, prefix] = [join(root, 'checkout'), join(root, 'prefix')];
  const filter = (path) => !['node_modules', '.git', '.cache'].includes(basename(path)) || path === repository;
  cpSync(repository, copy, { recursive: true, filter });
  // Some versions of npm run `prepare` in spite of --ignore-scripts.
  write(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const tarball = (await run('npm', ['pack', '--silent', copy], { cwd: root, reject: true })).stdout.trim();
  rmSync(copy, { recursive: true });
  await run('npm', ['install', '--global', '--offline', '--prefix', prefix, join(root, tarball)], { reject: true });

  const installed = join(prefix, 'lib/node_modules', manifest.name);
  expect(readdirSync(installed).sort()).toEqual(['CHANGELOG.md', 'LICENSE', 'README.md', 'dist', 'package.json']);
  expect(readdirSync(join(installed, 'dist'))).not.toContain('extension.cjs');
  expect(readdirSync(join(installed, 'dist/webview'))).toEqual(readdirSync(join(repository, 'dist/webview')));

  const briefs = plugin('keeper');
  story().user('Build the cart.').say('On it.').limit();
  const relay = (...args) => run(join(prefix, 'bin/relay'), args, { reject: true });
  await relay('handoff', '--to', 'keeper');
  expect(briefs()).toEqual([expect.stringContaining('Build the cart.')]);
  expect(JSON.parse((await relay('stats', '--json')).stdout)).toMatchObject({ successful: 1 });
}, 90_000);

test('the licences name each library that is bundled inside the MCP SDK', () => {
  const sdk = join(repository, 'node_modules/@modelcontextprotocol/server/dist');
  // Its validator for Cloudflare is left out of our build.
  const files = readdirSync(sdk).filter((name) => name.endsWith('.mjs') && !name.startsWith('cfWorker'));
  const code = files.map((name) => readFileSync(join(sdk, name), 'utf8')).join('');
  const bundled = new Set(code.match(/(?<=#region .*\.pnpm\/)@?[^@]+/g));
  const licences = readFileSync(join(repository, 'dist/MCP-SDK-LICENSES.md'), 'utf8');
  expect(licences.match(/(?<=^## )\S+/gm).sort()).toEqual([...bundled].sort());
});

test('the .vsix is under 3 MB, and holds each file that its manifest names', () => {
  const vsix = join(repository, 'relay.vsix');
  expect(statSync(vsix).size).toBeLessThan(3_000_000);
  // A zip keeps its names as plain text.
  const bytes = readFileSync(vsix);
  const named = JSON.stringify(manifest).match(/(?:media|dist)\/[\w./-]+/g);
  expect(named.filter((path) => !bytes.includes(`extension/${path}`))).toEqual([]);
});
