import type { Database, SqlJsStatic } from 'sql.js';

let engine: Promise<SqlJsStatic> | undefined;

/** An in-memory database, empty or a copy of `bytes`. The caller closes it. */
export async function openDatabase(bytes?: Uint8Array): Promise<Database> {
  return new (await loadSqlite()).Database(bytes);
}

function loadSqlite(): Promise<SqlJsStatic> {
  // This build holds its WebAssembly, so the bundle needs no file beside it.
  return (engine ??= import('sql.js/dist/sql-wasm-inline.js').then(({ default: start }) => start()));
}
