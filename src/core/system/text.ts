import { stripVTControlCharacters } from 'node:util';

/* eslint-disable no-control-regex */
const HAS_CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/;
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/g;
/* eslint-enable no-control-regex */

/** Valid Unicode with LF line ends, and without terminal escapes or control characters. */
export function cleanText(text: string): string {
  const plain = HAS_CONTROLS.test(text)
    ? stripVTControlCharacters(text).replace(/\r\n?/g, '\n').replace(CONTROLS, '')
    : text;
  return plain.toWellFormed();
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** `slice` that never parts a surrogate pair. */
export function sliceWhole(text: string, from: number, to = text.length): string {
  return text.slice(pairStart(text, from), pairStart(text, to));
}

export function keepHead(text: string, limit: number): string {
  return text.length <= limit ? text : `${sliceWhole(text, 0, limit).trimEnd()}…`;
}

/** Keeps two thirds of `limit` from the start and one third from the end, with `gap` between. */
export function keepEnds(text: string, limit: number, gap = ' […] '): string {
  if (text.length <= limit + gap.length) return text;
  const head = Math.ceil((limit * 2) / 3);
  return sliceWhole(text, 0, head) + gap + sliceWhole(text, text.length - (limit - head));
}

/** Joins the parts that are there. */
export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first `most` items, and then how many more of `count` there are. */
export function capped(items: string[], most: number, count = items.length): string[] {
  return count > most ? [...items.slice(0, most), `and ${count - most} more`] : items;
}

/** Quotes one word of a command that a person or an agent will run. Relay itself never runs a shell line. */
export function quoteWord(word: string, platform: NodeJS.Platform): string {
  if (/^[\w@+=:,./-]+$/.test(word)) return word;
  return platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A small amount keeps the digits that tell it from nothing. */
export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2).replace(/(?<=\.0[1-9])00$/, '')}`;
}

/** On one line, and cut short. */
export function preview(text: string, chars = 100): string {
  return keepHead(oneLine(text), chars);
}

function pairStart(text: string, index: number): number {
  const unit = text.charCodeAt(index);
  return unit >= 0xdc00 && unit <= 0xdfff ? index - 1 : index;
}
