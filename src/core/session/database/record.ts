/** See "Record Format" in https://sqlite.org/fileformat2.html. */

/** Only texts and integers are read. */
export type Value = string | number | undefined;

export interface Cursor {
  at: number;
}

/** By serial type. From 12 on, a type stands for a blob or a text and tells its length. */
const VALUE_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];

/** All of a record's values, or the wanted ones in their places. */
export function valuesIn(record: Buffer, wanted?: number[]): Value[] {
  const cursor = { at: 0 };
  const headerEnd = readVarint(record, cursor);
  const values: Value[] = [];
  for (let start = headerEnd; cursor.at < headerEnd;) {
    const type = readVarint(record, cursor);
    values.push(!wanted || wanted.includes(values.length) ? valueAt(record, start, type) : undefined);
    start += lengthOf(type);
  }
  return values;
}

/** One value, not decoded. */
export function bytesIn(record: Buffer, wanted: number): Buffer {
  const cursor = { at: 0 };
  const headerEnd = readVarint(record, cursor);
  for (let index = 0, start = headerEnd; cursor.at < headerEnd; index++) {
    const end = start + lengthOf(readVarint(record, cursor));
    if (index === wanted) return record.subarray(start, end);
    start = end;
  }
  return Buffer.alloc(0);
}

/** Seven bits a byte while the top bit is set; a ninth byte gives all eight. */
export function readVarint(bytes: Buffer, cursor: Cursor): number {
  let value = 0;
  for (let count = 0; count < 8; count++) {
    const byte = bytes.readUInt8(cursor.at++);
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return value;
  }
  return value * 256 + bytes.readUInt8(cursor.at++);
}

function lengthOf(type: number): number {
  return type < 12 ? (VALUE_BYTES[type] ?? 0) : Math.floor((type - 12) / 2);
}

function valueAt(record: Buffer, start: number, type: number): Value {
  if (type >= 13 && type % 2 === 1) return record.toString('utf8', start, start + lengthOf(type));
  if (type >= 1 && type <= 5) return record.readIntBE(start, lengthOf(type));
  if (type === 6) return Number(record.readBigInt64BE(start));
  return type === 8 || type === 9 ? type - 8 : undefined;
}
