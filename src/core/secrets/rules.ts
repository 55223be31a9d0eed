import { findAssignments } from './assignments';
import { findInContexts } from './contexts';
import type { SecretSpan } from './finding';
import { findPrivateKeys } from './private-keys';
import { findSeedPhrases } from './seed-phrases';
import { findTokens } from './tokens';

/**
 * All of our own rules, the most specific first. The spans may overlap.
 *
 * Every rule keeps to two habits, so that hostile text takes linear time and no stack: what one attempt has read, the
 * next does not read again; and an unbounded repeat is a plain `*` or `+` on one character class, since V8 keeps a
 * backtrack entry for each round of a group or of `{n,}`.
 */
export function findByRules(text: string): SecretSpan[] {
  return findPrivateKeys(text).concat(
    findTokens(text),
    findInContexts(text),
    findAssignments(text),
    findSeedPhrases(text),
  );
}
