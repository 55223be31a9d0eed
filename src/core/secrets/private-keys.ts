import { matchAt } from '../system/patterns';
import type { SecretSpan } from './finding';
import { looksRandom } from './randomness';
import { isPlaceholder } from './values';

const MARKER = /(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{0,5}|Private-Lines: \d+/g;
/** Escapes, line numbers, quotes, diff and comment marks, and the file name that grep prints. */
const LINE_BREAK =
  /(?:\\{1,8}[nrt]|&#\w{2,3};|(?<=\n)[\w./-]{1,120}[:-]\d{1,7}[:-]|\d{1,7}(?=[\t→:|-]| +\S)|\+(?=\s)|[\s"'`,>#*|:→\\-]){0,200}/y;
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}/y;
const BASE64_LINE = /(?:[A-Za-z\d+/=]|\\\/){1,4096}/y;
const FULL_LINE = 40;
/** No key is longer, so a tail is looked for no further back. */
const MAX_KEY_LENGTH = 16_384;

/** Finds the body of a key block, even where its first or last lines have been cut off. */
export function findPrivateKeys(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  if (!text.includes('PRIVATE KEY') && !text.includes('Private-Lines')) return spans;
  for (let marker, position = 0; (marker = matchAt(MARKER, text, position));) {
    const markerEnd = MARKER.lastIndex;
    const body = marker[1] === 'END' ? bodyBefore(text, position, marker.index) : bodyAfter(text, markerEnd);
    if (body) spans.push(body);
    position = Math.max(markerEnd, body?.end ?? 0);
  }
  return spans;
}

function bodyAfter(text: string, from: number): SecretSpan | undefined {
  let body: SecretSpan | undefined;
  let shortLines = 0;
  for (let position = from; shortLines < 2;) {
    const start = position + (matchAt(LINE_BREAK, text, position)?.[0].length ?? 0);
    const header = body ? undefined : matchAt(HEADER, text, start)?.[0];
    const line = header ?? matchAt(BASE64_LINE, text, start)?.[0];
    if (!line || /^(?:END|BEGIN|Private)$/.test(line)) break;
    position = start + line.length;
    if (header) continue;
    if (!body && (line.length < 16 || isPlaceholder(line))) break;
    if (line.length < FULL_LINE) {
      // What follows a key that was cut short may be ordinary text.
      if (body && !line.includes('=') && !looksRandom(line) && !endsBlock(text, position, line)) break;
      if (line.length < 16) shortLines++;
    }
    body = { kind: 'private-key', start: body?.start ?? start, end: position };
  }
  return body;
}

/** In a stream the end marker has yet to come, so a closing line that can be whole base64 counts too. */
function endsBlock(text: string, position: number, line: string): boolean {
  const next = position + (matchAt(LINE_BREAK, text, position)?.[0].length ?? 0);
  return text.startsWith('END ', next) || (next === text.length && line.length % 4 === 0);
}

/** The lines before an end marker that `bodyAfter` did not reach. */
function bodyBefore(text: string, from: number, markerIndex: number): SecretSpan | undefined {
  const offset = Math.max(from, markerIndex - MAX_KEY_LENGTH);
  const runs = [...text.slice(offset, markerIndex).matchAll(/[A-Za-z\d+/=]+/g)];
  let start = markerIndex;
  let end: number | undefined;
  let first = true;
  for (const { 0: run, index } of runs.reverse()) {
    if (start - (offset + index + run.length) > 2 * FULL_LINE) break;
    if (/^(?:\d{1,7}|[nr+])$/.test(run)) continue;
    if (
      run.length >= FULL_LINE ? !isPlaceholder(run) : (first && run.endsWith('=') && run.length > 3) || looksRandom(run)
    ) {
      start = offset + index + (text[offset + index - 1] === '\\' ? 1 : 0);
    } else if (!first) break;
    end ??= offset + index + run.length;
    first = false;
  }
  return end !== undefined && end - start >= 16 ? { kind: 'private-key', start, end } : undefined;
}
