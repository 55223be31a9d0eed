import { matchAt } from '../system/patterns';

export interface Value {
  text: string;
  start: number;
  end: number;
  quoted: boolean;
}

/** Backslashes before the quote mean that it sits in a string itself, as JSON does inside JSON. */
const OPENING_QUOTE = /[brf@]?(\\{0,7})("""|["'`“‘])/y;
/** Holds every opening quote too, so that a run of unclosed ones is not read again from each. */
const QUOTE_OR_LINE_END = /["'`“”‘’\n]/g;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { '“': '”', '‘': '’', '"""': '"' };
/**
 * A bare value ends at a space, a quote, an escaped line break, closing markup, a colour code or the next pair. A long
 * one also ends where Chinese, Japanese or Korean goes on with no space.
 */
const BARE_END =
  // eslint-disable-next-line no-control-regex
  /[\s"'`”’，。\u001b]|[\u3000-\u9fff\uac00-\ud7af（](?<=[\w+/-]{16}.)|\\[nrt"'\\]|<\/|\)\]\(|\]\(http|[,;&](?:amp;)?[A-Za-z_][A-Za-z_.-]{0,40}[=:]/g;

/** Reads the quoted string or the bare word that begins at `index`. */
export function readValue(text: string, index: number): Value {
  const [opening = '', escapes = '', quote] = matchAt(OPENING_QUOTE, text, index) ?? [];
  const start = index + opening.length;
  const closing = quote ? findClosingQuote(text, start, CLOSING_QUOTES[quote] ?? quote, escapes.length) : undefined;
  const end = closing ?? trimPunctuation(text, start, matchAt(BARE_END, text, start)?.index ?? text.length);
  return { text: text.slice(start, end), start, end, quoted: closing !== undefined };
}

function findClosingQuote(text: string, start: number, quote: string, escapes: number): number | undefined {
  let match = matchAt(QUOTE_OR_LINE_END, text, start);
  for (let tries = 0; match && match[0] !== '\n' && tries < 8; tries++) {
    let backslashes = 0;
    while (text[match.index - backslashes - 1] === '\\') backslashes++;
    // Each level of nesting doubles the backslashes of the value's own.
    if (match[0] === quote && backslashes % (2 * escapes + 2) === escapes) return match.index - escapes;
    match = QUOTE_OR_LINE_END.exec(text);
  }
  return undefined;
}

function trimPunctuation(text: string, start: number, end: number): number {
  let trimmed = end;
  while (trimmed > start && ',;.:)]}'.includes(text.charAt(trimmed - 1))) trimmed--;
  return trimmed;
}
