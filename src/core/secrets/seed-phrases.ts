import { wordlist } from '@scure/bip39/wordlists/english.js';
import type { SecretSpan } from './finding';

const LABEL = /mnemonic|seed|recovery|wallet/i;
/** An escaped line break is no part of the next word. */
const WORD = /\\[nrt]|([A-Za-z]+)/g;
const MIN_WORDS = 12;
/** Quotes, a comma, an indent and a number, but no other punctuation: many words of code are in the list too. */
const GAP = /^(?:[\s,"'`|*+-]|\\[nrt"]|\d[.):→]?){1,24}$/;

let known: ReadonlySet<string> | undefined;

/** Finds runs of BIP-39's English words in text that speaks of a wallet. The list lacks "the", "to" and their like. */
export function findSeedPhrases(text: string): SecretSpan[] {
  if (!LABEL.test(text)) return [];
  known ??= new Set(wordlist);
  const spans: SecretSpan[] = [];
  let run = { start: 0, end: 0, words: new Set<string>(), count: 0 };
  const endRun = (): void => {
    // The well-known test phrases repeat one word.
    if (run.count >= MIN_WORDS && run.words.size > MIN_WORDS / 2)
      spans.push({ kind: 'seed-phrase', start: run.start, end: run.end });
    run = { start: 0, end: 0, words: new Set(), count: 0 };
  };
  for (const { 1: found, index } of text.matchAll(WORD)) {
    const word = found?.toLowerCase();
    if (word === undefined) continue;
    if (run.count > 0 && (!known.has(word) || !GAP.test(text.slice(run.end, index)))) endRun();
    if (!known.has(word)) continue;
    if (run.count++ === 0) run.start = index;
    run.end = index + word.length;
    run.words.add(word);
  }
  endRun();
  return spans;
}
