/** Reads a table straight from its pages, since loading sql.js would take longer than the rest of a run. */
import type { Fields } from '../../system/json';
import { bytesIn, valuesIn } from './record';
import type { Snapshot } from './snapshot';
import { Tree, type Key } from './tree';

export interface Table {
  /** Texts and integers of the named columns, in the order of the rows' ids. */
  rows(columns: string[]): Fields[];
  /** The row that an index's key leads to, as the bytes of each column. */
  row: (key: Key) => (column: string) => Buffer;
  /** An index that starts with this column. */
  index(column: string): Tree;
}

const SCHEMA_PAGE = 1;
/** Of plain columns in ascending order, and over all rows. */
const PLAIN_INDEX = /^[^(]*\(\s*[`"]?(\w+)[`"]?\s*(?:,\s*[`"]?\w+[`"]?\s*)*\)\s*$/;

export function tablesIn(snapshot: Snapshot): (name: string) => Table | undefined {
  const schema = new Tree(snapshot, SCHEMA_PAGE).records().map((record) => {
    const [type, name, table, root, sql] = valuesIn(record);
    return { type, name, table, tree: new Tree(snapshot, Number(root)), sql: String(sql ?? '') };
  });
  return (name) => {
    const own = schema.find((entry) => entry.type === 'table' && entry.name === name);
    if (!own) return undefined;
    const definitions = definitionsIn(own.sql);
    // Constraints come after the columns, so they shift none.
    const declared = definitions.map((definition) => /\w+/.exec(definition)?.[0]);
    const firstUnique = declared[definitions.findIndex((definition) => /\b(?:primary key|unique)\b/i.test(definition))];
    return {
      rows(columns) {
        const places = columns.map((column) => declared.indexOf(column));
        return own.tree.records().map((record) => {
          const values = valuesIn(record, places);
          return Object.fromEntries(columns.map((column, index) => [column, values[places[index] ?? -1]]));
        });
      },
      row(key) {
        const record = own.tree.row(Number(key.at(-1)));
        return (column) => bytesIn(record, declared.indexOf(column));
      },
      index(column) {
        const index = schema.find((entry) =>
          entry.name === `sqlite_autoindex_${name}_1`
            ? firstUnique === column
            : entry.type === 'index' && entry.table === name && PLAIN_INDEX.exec(entry.sql)?.[1] === column,
        );
        if (!index) throw new Error(`its table ${name} has no index on ${column}`);
        return index.tree;
      },
    };
  };
}

function definitionsIn(createTable: string): string[] {
  return createTable
    .slice(createTable.indexOf('(') + 1)
    .replace(/'[^']*'|--.*|\([^()]*\)/g, '')
    .split(',');
}
