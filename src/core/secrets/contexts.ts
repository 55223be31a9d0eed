import { compiled, matchAt } from '../system/patterns';
import { COMMAND_RULES } from './command-rules';
import type { ContextRule } from './context-rule';
import type { SecretSpan } from './finding';
import { PROSE_RULES } from './prose-rules';
import { PROTOCOL_RULES } from './protocol-rules';
import { readValue } from './value-reader';

export const CONTEXT_RULES = [...PROTOCOL_RULES, ...COMMAND_RULES, ...PROSE_RULES];

let anyKeyword: RegExp | undefined;

/** Finds the secrets that only their surroundings give away. A rule's pattern is not compiled until its keyword shows. */
export function findInContexts(text: string): SecretSpan[] {
  anyKeyword ??= new RegExp(
    CONTEXT_RULES.flatMap(({ keywords }) => keywords)
      .join('|')
      .replace(/[.(]/g, '\\$&'),
    'gi',
  );
  const seen = new Set<string>();
  // One keyword may begin inside another.
  for (let match, position = 0; (match = matchAt(compiled(anyKeyword), text, position)); position = match.index + 1) {
    seen.add(match[0].toLowerCase());
  }
  if (seen.size === 0) return [];
  return CONTEXT_RULES.filter(({ keywords }) => keywords.some((keyword) => seen.has(keyword))).flatMap((rule) =>
    applyRule(rule, text),
  );
}

function applyRule({ kind, pattern, accepts }: ContextRule, text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (let match, position = 0; (match = matchAt(compiled(pattern), text, position));) {
    const matchEnd = pattern.lastIndex;
    const captured = match[1];
    const value =
      captured === undefined
        ? readValue(text, matchEnd)
        : { text: captured, start: matchEnd - captured.length, end: matchEnd };
    if (value.text.length >= 3 && accepts(value.text)) spans.push({ kind, start: value.start, end: value.end });
    position = value.end;
  }
  return spans;
}
