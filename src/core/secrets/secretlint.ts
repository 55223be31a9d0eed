import { compiled, matchAt } from '../system/patterns';
import type { SecretSpan } from './finding';
import { mergeSpans } from './spans';
import { isPlaceholder } from './values';

/**
 * The start of whatever a token rule of the preset can match. Its other rules (URLs, key blocks, named AWS and npm
 * values) report the name or host too, or the wrong range, so our own rules stand in for them.
 */
const CANDIDATE =
  /(?<!(?<!\\)[A-Za-z])(?:(?:gh[pousr]|github_pat|npm|gsk|hf|lin_api|ntn|shp(?:pa|ca|at|ss)|[sr]k_(?:live|test)|glc|glsa|ops|vc[piark]|dckr_pat|figd|cf(?:k|ut|at))_|(?:sk|glpat|tskey|xox[bpaor]|xapp)-|(?:SG|hv[sbr])\.|dapi|A(?:3T|KIA|GPA|IDA|ROA|IPA|NPA|NVA|SIA))[\w.+/=-]*/g;
/** Weeds out identifiers that merely begin alike, such as `npm_config_registry` and `task-list`. */
const PLAUSIBLE =
  /^(?:A[A-Z\d]{19}\b|dapi[\dA-Fa-f]{32}|x\w+-\w+-\w|SG\.\w+\.\w\w|sk-(?:ant-api0|.*T3BlbkFJ)|(?:glpat|tskey|hv.|figd|dckr_pat|lin_api|github_pat|gh.)[_.-][\w.-]{20}|npm_(?!config_|package_)\w{36}\b|glc_[A-Za-z\d+/]{32}|ops_ey|(?:[sr]k_)?[a-z]+_[A-Za-z\d]{20})/;

const MAX_CANDIDATE_LENGTH = 12_100;
/** Secretlint's time grows with the square of its findings. Candidates past this many are redacted unasked. */
const MAX_ASKED = 200;

type Lint = (content: string) => Promise<SecretSpan[]>;
let loading: Promise<Lint> | undefined;

/** Loading secretlint takes about as long as starting Node, so it sees only likely tokens that are not yet covered. */
export async function findWithSecretlint(text: string, covered: readonly SecretSpan[]): Promise<SecretSpan[]> {
  const candidates = findCandidates(text, covered);
  if (candidates.length === 0) return [];
  const lint = await (loading ??= loadSecretlint());
  const verdicts = new Map<string, SecretSpan[]>();
  const spans: SecretSpan[] = [];
  for (const candidate of candidates) {
    const word = text.slice(candidate.start, Math.min(candidate.end, candidate.start + MAX_CANDIDATE_LENGTH));
    if (!verdicts.has(word) && verdicts.size < MAX_ASKED) verdicts.set(word, await lint(word));
    const verdict = verdicts.get(word);
    if (!verdict) spans.push(candidate);
    for (const { kind, start, end } of verdict ?? []) {
      spans.push({ kind, start: candidate.start + start, end: candidate.start + end });
    }
  }
  return spans;
}

function findCandidates(text: string, covered: readonly SecretSpan[]): SecretSpan[] {
  const candidates: SecretSpan[] = [];
  let sorted: SecretSpan[] | undefined;
  let next = 0;
  for (let match = matchAt(compiled(CANDIDATE), text, 0); match; match = CANDIDATE.exec(text)) {
    const { 0: word, index: start } = match;
    if (word.length < 16 || !PLAUSIBLE.test(word.slice(0, 200))) continue;
    sorted ??= mergeSpans(covered);
    while ((sorted[next]?.end ?? Infinity) <= start) next++;
    if ((sorted[next]?.start ?? Infinity) <= start || isPlaceholder(word)) continue;
    candidates.push({ kind: 'token', start, end: start + word.length });
  }
  return candidates;
}

async function loadSecretlint(): Promise<Lint> {
  const [{ lintSource }, { rules }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  const config = {
    rules: rules
      // A `secretlint-disable` comment quoted in a transcript must hide nothing.
      .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
      .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })),
  };
  return async (content) => {
    const source = { content, filePath: 'text', contentType: 'text' } as const;
    const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
    return messages.map(({ ruleId, range: [start, end] }) => ({
      kind: `${ruleId.replace('@secretlint/secretlint-rule-', '')}-token`,
      start,
      end,
    }));
  };
}
