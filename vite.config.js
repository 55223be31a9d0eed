import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

/** Cached digests are dropped whenever the core or a library that shaped them changes. */
function coreHash() {
  const sources = readdirSync('src/core', { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join('src/core', name));
  const hash = createHash('sha256');
  for (const file of [...sources.sort(), 'package.json']) hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 16);
}

/** Commander loads Node's streams and sockets for commands that are programs of their own. Relay has none. */
const lightCommander = {
  name: 'light-commander',
  transform: {
    filter: { id: /commander[\\/]lib[\\/]command\.js$/ },
    handler: (code) => ({
      code: code
        .replace("import childProcess from 'node:child_process';", 'const childProcess = undefined;')
        .replace("import process from 'node:process';", ''),
      map: null,
    }),
  },
};

/** The library's build for Node sets up decoders of its own, and the one for browsers would load Node's web streams. */
const lightDecoder = {
  name: 'light-decoder',
  load: {
    filter: { id: /@exodus[\\/]bytes[\\/]encoding-browser\.js$/ },
    handler: (id) => readFileSync(id.replace(/js$/, 'browser.js'), 'utf8').replaceAll(/, Text\w+Stream/g, ''),
  },
};

/** Rolldown shares a name between chunks through a getter, which V8 then calls at each use. A function needs none. */
const plainExports = {
  name: 'plain-exports',
  renderChunk(code) {
    const functions = new Set(code.match(/(?<=^(?:async )?function\*? )\w+/gm));
    const getters = /^Object\.defineProperty\(exports, ("[^"]+"), \{[^{}]+\{\s+return (\w+);\s+\}\s+\}\);/gm;
    return code.replace(getters, (getter, key, name) => (functions.has(name) ? `exports[${key}] = ${name};` : getter));
  },
};

/** The extension, and the CLI that its hooks start, run on the editor's own Node. In VS Code 1.99 that is Node 20. */
const target = 'node20';

const entries = {
  cli: 'src/cli/start.ts',
  commands: 'src/cli/main.ts',
  worker: 'src/extension/worker/main.ts',
};

const node = () => ({
  plugins: [lightCommander, lightDecoder, plainExports],
  define: { __CORE_HASH__: JSON.stringify(coreHash()) },
  ssr: { noExternal: true, target: 'node' },
  // The list of licences misses the libraries that a package has bundled into itself.
  publicDir: 'src/mcp/licenses',
  build: {
    copyPublicDir: true,
    ssr: true,
    target,
    minify: true,
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    rolldownOptions: {
      input: entries,
      // @iarna/toml reaches for util.inspect through eval.
      checks: { eval: false },
      output: {
        format: 'cjs',
        dynamicImportInCjs: false,
        entryFileNames: '[name].cjs',
        chunkFileNames: 'chunks/[name]-[hash].cjs',
      },
    },
  },
});

/** Apart from the CLI's chunks, so that the extension host loads one file, with only what it uses of the core. */
const extension = () => ({
  ssr: { noExternal: true, target: 'node' },
  build: {
    ssr: 'src/extension/main.ts',
    target,
    minify: true,
    emptyOutDir: false,
    rolldownOptions: { external: ['vscode'], output: { format: 'cjs', entryFileNames: 'extension.cjs' } },
  },
});

const webview = () => ({
  base: './',
  plugins: [svelte({ configFile: false })],
  build: {
    outDir: 'dist/webview',
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    cssCodeSplit: false,
    modulePreload: false,
    assetsInlineLimit: 0,
    rolldownOptions: {
      input: 'webview/main.ts',
      output: { entryFileNames: 'main.js', assetFileNames: '[name][extname]' },
    },
  },
});

export default defineConfig(({ mode }) => {
  if (mode === 'extension') return extension();
  if (mode === 'webview') return webview();
  if (mode !== 'test') return node();
  return {
    define: node().define,
    test: { include: ['test/**/*.test.ts'], testTimeout: 30_000, hookTimeout: 120_000, maxWorkers: 2 },
  };
});
