/** As long as V8's `kTierUpForSubjectLengthValue`. */
const LONG_SUBJECT = 'a '.repeat(500);
const seen = new WeakSet<RegExp>();

/** Runs a sticky pattern at `index`, or a global one from there. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/**
 * For a long pattern. V8 first compiles it to bytecode, which takes several times as long as making machine code,
 * unless its first subject is long.
 */
export function compiled(pattern: RegExp): RegExp {
  if (seen.has(pattern)) return pattern;
  seen.add(pattern);
  matchAt(pattern, LONG_SUBJECT, 0);
  return pattern;
}
