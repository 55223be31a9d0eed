#!/usr/bin/env node
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Script } from 'node:vm';

/**
 * Loads the CLI from packs, to spare it most of its compiling. A pack is one script: a file that is imported on demand,
 * with the files that it brings in. A first run saves its source, and the second adds V8's compiled code.
 *
 * Node's `enableCompileCache` still opens each file and its code apart, which makes a handoff a third slower. This file
 * imports nothing of ours, since all of that is what it loads.
 */

type Wrapper = (
  exports: object,
  require: (id: string) => unknown,
  module: object,
  file: string,
  folder: string,
) => void;

interface Pack {
  path: string;
  /** An object literal in parentheses, with a wrapper for each file. */
  source: string;
  wrappers: Partial<Record<string, Wrapper>>;
  script?: Script;
  /** Members that the source lacks. */
  added: string[];
}

/**
 * A pack's file holds the length of its source, the source, and any compiled code. V8 crashes on damaged code and a
 * checksum would cost more than the pack saves, so the file holds all that twice, and the halves are compared.
 */
const HEADER_BYTES = 4;
const MAIN = './commands.cjs';
/** A server is ended by a signal, and then has no exit to save at. */
const SAVE_AFTER_MS = 10_000;
const STALE_MS = 7 * 24 * 3_600_000;

const state = resolve(process.env.RELAY_HOME || join(homedir(), '.relay'));
// V8 checks only the length of a source against its code, and compiles only the functions that a command calls.
const folder = join(state, 'cache', 'code', `${process.versions.v8}-${statSync(join(__dirname, MAIN)).ctimeMs}`);
const command = process.argv.slice(2).find((word) => /^[a-z][a-z-]{0,20}$/.test(word)) ?? '';
const modules = new Map<string, { exports: object }>();
const unsaved = new Set<Pack>();

/** Every file has a name of its own. Most are asked for many times, and working out a path takes longer than the rest. */
function load(from: string, id: string, within?: Pack): object {
  const name = id.slice(id.lastIndexOf('/') + 1);
  const loaded = modules.get(name);
  if (loaded) return loaded.exports;
  const module = { exports: {} };
  modules.set(name, module);
  const home = id === `./${name}` ? from : join(from, dirname(id));
  const file = home + sep + name;
  let pack: Pack | undefined = within ?? openPack(name);
  const wrapper = pack.wrappers[name] ?? addTo(pack, file);
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const requireFrom = (next: string): unknown => (next.startsWith('.') ? load(home, next, pack) : require(next));
  wrapper(module.exports, requireFrom, module, file, home);
  // What it imports from now on starts a pack of its own.
  pack = undefined;
  return module.exports;
}

function openPack(name: string): Pack {
  const path = `${folder}${sep}${command}.${name}.bin`;
  try {
    const twice = readFileSync(path);
    const bytes = twice.subarray(0, twice.length / 2);
    const end = HEADER_BYTES + bytes.readUInt32LE();
    const source = bytes.toString('utf16le', HEADER_BYTES, end);
    if (!source || !bytes.equals(twice.subarray(bytes.length))) throw new RangeError('damaged');
    const cachedData = end < bytes.length ? bytes.subarray(end) : undefined;
    const script = new Script(source, { filename: name, cachedData });
    const pack = { path, source, script, added: [], wrappers: script.runInThisContext() as Pack['wrappers'] };
    if (!cachedData || script.cachedDataRejected) saveLater(pack);
    return pack;
  } catch {
    // One that is missing or damaged is made again.
    return { path, source: '({})', added: [], wrappers: {} };
  }
}

function addTo(pack: Pack, file: string): Wrapper {
  const wrapper = `(function(exports,require,module,__filename,__dirname){${readFileSync(file, 'utf8')}\n})`;
  pack.added.push(`${JSON.stringify(basename(file))}:${wrapper},`);
  saveLater(pack);
  return new Script(wrapper, { filename: file }).runInThisContext() as Wrapper;
}

function saveLater(pack: Pack): void {
  if (unsaved.size === 0) setTimeout(save, SAVE_AFTER_MS).unref();
  unsaved.add(pack);
}

/** Only where Relay already has its folder, so that `--help` leaves nothing behind. */
function save(): void {
  try {
    if (unsaved.size === 0 || !existsSync(state)) return;
    if (mkdirSync(folder, { recursive: true, mode: 0o700 })) sweep(dirname(folder));
    for (const { path, source: old, script, added } of unsaved) {
      const source = `${old.slice(0, -2)}${added.join('')}})`;
      const text = Buffer.alloc(HEADER_BYTES + source.length * 2);
      text.writeUInt32LE(text.write(source, HEADER_BYTES, 'utf16le'));
      const parts = script && added.length === 0 ? [text, script.createCachedData()] : [text];
      const draft = `${path}.${process.pid}`;
      writeFileSync(draft, Buffer.concat([...parts, ...parts]), { mode: 0o600 });
      renameSync(draft, path);
    }
    unsaved.clear();
  } catch {
    // A read-only sandbox or a full disk only makes the next run slower.
  }
}

function sweep(builds: string): void {
  for (const build of readdirSync(builds).map((name) => join(builds, name))) {
    if (Date.now() - statSync(build).mtimeMs > STALE_MS) rmSync(build, { recursive: true });
  }
}

process.once('exit', save);
// With nothing left to do, Node would still wait for the optimiser and free its heap.
process.once('beforeExit', () => process.exit());
load(__dirname, MAIN);
