import { compiled, matchAt } from '../system/patterns';
import type { SecretSpan } from './finding';
import { looksGenerated } from './randomness';
import { TOKEN_FORMATS, type TokenFormat } from './token-formats';
import { isPlaceholder } from './values';

let index: { prefixes: RegExp; formats: Map<string, TokenFormat> } | undefined;

/** Finds the tokens that their issuers mark with a prefix. */
export function findTokens(text: string): SecretSpan[] {
  const { prefixes, formats } = (index ??= indexFormats());
  const spans: SecretSpan[] = [];
  const readUpTo = new Map<TokenFormat, number>();
  for (let match, position = 0; (match = matchAt(compiled(prefixes), text, position));) {
    const { 0: prefix, index: start } = match;
    const bodyStart = (position = start + prefix.length);
    const format = formats.get(prefix);
    if (!format || start < (readUpTo.get(format) ?? 0)) continue;
    const glued = !startsWord(text, start);
    if (glued && !(prefix.length > 3 && /[_-]/.test(prefix))) continue;

    const [, kind, bodyPattern, minLength, shape] = format;
    let body = matchAt(bodyPattern, text, bodyStart)?.[0] ?? '';
    readUpTo.set(format, bodyStart + body.length);
    if (body.length < minLength) continue;
    if (body.endsWith('.')) body = body.slice(0, -1);
    // `task_live_…` ends in a prefix too, so inside a word only an unmistakable body counts.
    if (glued && !(/[A-Z]/.test(body) && /[a-z]/.test(body))) continue;
    if (!(shape ? shape.test(body) : looksGenerated(body)) || isPlaceholder(body)) continue;
    position = bodyStart + body.length;
    spans.push({ kind, start, end: position });
  }
  return spans;
}

/** An escaped line break, a URL escape and a colour code all end in a letter or digit, and still part words. */
function startsWord(text: string, start: number): boolean {
  if (!/[A-Za-z\d]/.test(text.charAt(start - 1))) return true;
  return /(?:\\[nrt]|%[\dA-F]{2}|\[[\d;]*m)$/.test(text.slice(Math.max(0, start - 12), start));
}

function indexFormats(): NonNullable<typeof index> {
  const formats = new Map<string, TokenFormat>();
  for (const format of TOKEN_FORMATS) for (const prefix of format[0].split(' ')) formats.set(prefix, format);
  return { formats, prefixes: new RegExp([...formats.keys()].join('|').replaceAll('.', '\\.'), 'g') };
}
