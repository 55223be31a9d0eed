/**
 * Reads what matters of a record without parsing all of it. Inside a JSON string a quote is escaped, so text with bare
 * quotes can match only real keys. A record of any other layout is parsed whole.
 */
import { parseFields, type Fields } from '../system/json';

const WHOLE = Symbol('whole');

/** A pattern for as few members as will do, none of which holds an object or a list. */
export const PLAIN_FIELDS = String.raw`(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|[\w.-]+),)*?`;

/** False for most records that were cut short. */
export function isClosed(bytes: Buffer): boolean {
  return bytes[bytes.length - (bytes[bytes.length - 1] === 0x0d ? 2 : 1)] === 0x7d;
}

/**
 * The record without the member `,"key":` and all that follows it. `closers` end what is open there, so a key at
 * another depth gives nothing. The caller checks that what it needs came first.
 */
export function parseBefore(bytes: Buffer, key: Buffer, closers: string): Fields | undefined {
  const end = bytes.indexOf(key);
  return end > 0 && isClosed(bytes) ? parseFields(bytes.toString('utf8', 0, end) + closers) : undefined;
}

/** The record from the last member `"key":` on. `openers` begin what is open there. */
export function parseFrom(bytes: Buffer, key: Buffer, openers: string): Fields | undefined {
  const start = bytes.lastIndexOf(key);
  return start > 0 ? parseFields(openers + bytes.toString('utf8', start)) : undefined;
}

/** Stands in for an object that was skimmed, and leads to all of it. */
export function skimmed(part: Fields, whole: () => Fields): Fields {
  return Object.assign(part, { [WHOLE]: whole });
}

/** All of an object that may have been skimmed. For tool output, which is seldom needed. */
export function inFull(fields: Fields): Fields {
  return (fields as { [WHOLE]?: () => Fields })[WHOLE]?.() ?? fields;
}
