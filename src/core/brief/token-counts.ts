import type { CacheEntry } from '../system/cache';
import { estimateTokens } from './tokens';

/** Counting fewer is quicker than saving them. */
const WORTH_SAVING_CHARACTERS = 1500;

/** Counts each text once. Most of a brief's items were in the one before, so their counts are kept in `cache`. */
export class TokenCounts {
  private readonly earlier: Map<string, number>;
  private readonly used = new Map<string, number>();
  private newCharacters = 0;

  constructor(private readonly cache?: CacheEntry<[text: string, tokens: number][]>) {
    this.earlier = new Map(cache?.load());
  }

  of(text: string): number {
    let tokens = this.used.get(text) ?? this.earlier.get(text);
    if (tokens === undefined) {
      tokens = estimateTokens(text);
      this.newCharacters += text.length;
    }
    this.used.set(text, tokens);
    return tokens;
  }

  save(): void {
    if (this.newCharacters >= WORTH_SAVING_CHARACTERS) this.cache?.save([...this.used]);
  }
}
