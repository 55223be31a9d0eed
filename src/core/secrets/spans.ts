import type { SecretSpan } from './finding';

/** Joins spans that overlap. The one that starts first names the result; in a tie, the one listed first. */
export function mergeSpans(spans: readonly SecretSpan[]): SecretSpan[] {
  const merged: SecretSpan[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

export function findLiteral(text: string, value: string, kind: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + value.length)) {
    spans.push({ kind, start, end: start + value.length });
  }
  return spans;
}
