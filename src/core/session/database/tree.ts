/** A table's or an index's pages. See "B-tree Pages" in https://sqlite.org/fileformat2.html. */
import { readVarint, valuesIn, type Cursor, type Value } from './record';
import { corrupt, type Snapshot } from './snapshot';

/** What a tree is sorted by: a table's row id, or an index's columns and then the row id. */
export type Key = Value[];

/** Cells of one page, from the first to before the last. */
type Run = [page: TreePage, from: number, to: number];

const FILE_HEADER_BYTES = 100;
const [INDEX_INTERIOR, TABLE_INTERIOR, INDEX_LEAF, TABLE_LEAF] = [2, 5, 10, 13];
/** As in SQLite. Only a loop is deeper. */
const MAX_DEPTH = 20;

/** A bound is inclusive, and may be only the start of a key. */
export class Tree {
  private readonly pages = new Map<number, TreePage>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly root: number,
  ) {}

  records(): Buffer[] {
    return this.collect((page, cell) => page.record(cell));
  }

  keys(first: Key, last = first, limit?: number): Key[] {
    return this.collect((page, cell) => page.key(cell), first, last, limit);
  }

  count(first: Key, last: Key): number {
    let count = 0;
    this.walk(this.root, first, last, ([, from, to]) => (count += to - from) >= 0);
    return count;
  }

  row(id: number): Buffer {
    const key = [id];
    for (let page = this.page(this.root), depth = 0; depth < MAX_DEPTH; depth++) {
      const cell = page.cellsBefore(key);
      if (!page.isLeaf) page = this.page(page.child(cell));
      else if (cell < page.cells && page.key(cell)[0] === id) return page.record(cell);
    }
    throw corrupt();
  }

  private collect<Item>(
    read: (page: TreePage, cell: number) => Item,
    first?: Key,
    last?: Key,
    limit = Infinity,
  ): Item[] {
    const items: Item[] = [];
    this.walk(this.root, first, last, ([page, from, to]) => {
      for (let cell = from; cell < to && items.length < limit; cell++) items.push(read(page, cell));
      return items.length < limit;
    });
    return items;
  }

  /** Visits the entries between the bounds in order, for as long as `visit` returns true. */
  private walk(
    at: number,
    first: Key | undefined,
    last: Key | undefined,
    visit: (run: Run) => boolean,
    depth = 0,
  ): boolean {
    if (depth > MAX_DEPTH) throw corrupt();
    const page = this.page(at);
    const [from, to] = [first ? page.cellsBefore(first) : 0, last ? page.cellsBefore(last, true) : page.cells];
    if (page.isLeaf) return visit([page, from, to]);
    for (let cell = from; cell <= to; cell++) {
      const [low, high] = [cell === from ? first : undefined, cell === to ? last : undefined];
      if (!this.walk(page.child(cell), low, high, visit, depth + 1)) return false;
      // An index keeps entries between its children too.
      if (page.isIndex && cell < to && !visit([page, cell, cell + 1])) return false;
    }
    return true;
  }

  private page(number: number): TreePage {
    let page = this.pages.get(number);
    if (!page) this.pages.set(number, (page = new TreePage(this.snapshot, number)));
    return page;
  }
}

class TreePage {
  readonly isLeaf: boolean;
  readonly isIndex: boolean;
  readonly cells: number;
  private readonly bytes: Buffer;
  private readonly header: number;
  private readonly keys: Key[] = [];

  constructor(
    private readonly snapshot: Snapshot,
    number: number,
  ) {
    this.bytes = snapshot.page(number);
    this.header = number === 1 ? FILE_HEADER_BYTES : 0;
    const type = this.bytes[this.header];
    this.isLeaf = type === TABLE_LEAF || type === INDEX_LEAF;
    this.isIndex = type === INDEX_INTERIOR || type === INDEX_LEAF;
    if (!this.isLeaf && !this.isIndex && type !== TABLE_INTERIOR) throw corrupt();
    this.cells = this.bytes.readUInt16BE(this.header + 3);
  }

  /** The page to the left of a cell. One more lies to the right of them all. */
  child(cell: number): number {
    return this.bytes.readUInt32BE(cell < this.cells ? this.start(cell) : this.header + 8);
  }

  cellsBefore(bound: Key, orAt = false): number {
    let [low, high] = [0, this.cells];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compareKeys(this.key(middle), bound) < (orAt ? 1 : 0)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  key(cell: number): Key {
    return (this.keys[cell] ??= this.isIndex ? valuesIn(this.record(cell)) : [this.rowId(cell)]);
  }

  /** What does not fit its page goes on in a chain of overflow pages. */
  record(cell: number): Buffer {
    const { bytes, snapshot } = this;
    const { usable } = snapshot;
    const cursor = this.cursorAt(cell);
    const size = readVarint(bytes, cursor);
    if (!this.isIndex) readVarint(bytes, cursor);
    const most = this.isIndex ? Math.floor(((usable - 12) * 64) / 255) - 23 : usable - 35;
    if (size <= most) return bytes.subarray(cursor.at, cursor.at + size);
    if (size > snapshot.pageCount * usable) throw corrupt();
    const least = Math.floor(((usable - 12) * 32) / 255) - 23;
    const fitting = least + ((size - least) % (usable - 4));
    const end = cursor.at + (fitting <= most ? fitting : least);
    const parts = [bytes.subarray(cursor.at, end)];
    for (let next = bytes.readUInt32BE(end), left = size - (end - cursor.at); left > 0; left -= usable - 4) {
      const overflow = snapshot.page(next);
      parts.push(overflow.subarray(4, usable));
      next = overflow.readUInt32BE(0);
    }
    return Buffer.concat(parts, size);
  }

  private rowId(cell: number): number {
    const cursor = this.cursorAt(cell);
    if (this.isLeaf) readVarint(this.bytes, cursor);
    return readVarint(this.bytes, cursor);
  }

  private cursorAt(cell: number): Cursor {
    return { at: this.start(cell) + (this.isLeaf ? 0 : 4) };
  }

  private start(cell: number): number {
    return this.bytes.readUInt16BE(this.header + (this.isLeaf ? 8 : 12) + cell * 2);
  }
}

/** Null sorts before numbers, and those before texts. Texts sort as in SQLite where one of the two is ASCII. */
export function compareKeys(key: Key, bound: Key): number {
  for (let index = 0; index < bound.length; index++) {
    const value = key[index];
    const other = bound[index];
    if (value === other) continue;
    if (value === undefined || other === undefined) return value === undefined ? -1 : 1;
    return (typeof value === typeof other ? value < other : typeof value === 'number') ? -1 : 1;
  }
  return 0;
}
