import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';

/** A file that a person saved. */
export function readText(file: string): string {
  return decodeText(readFileSync(file));
}

/** For a look at someone else's file. Nothing if it cannot be read. */
export function textIfAny(file: string): string | undefined {
  try {
    return readText(file);
  } catch {
    return undefined;
  }
}

/** By the Encoding Standard's "decode", which also reads the UTF-16 that Windows PowerShell writes. */
export function decodeText(bytes: Buffer): string {
  return plainText(legacyHookDecode(bytes));
}

/** With LF line ends and no BOM. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}
