import { hasRandomRun, looksGenerated, looksRandom, SAMPLE_LENGTH } from './randomness';

/** How much a value must look like a secret: a person may choose any password, while a machine makes a key. */
export type Bar = 'password' | 'key' | 'long-key';

const MASK = /x{6}|X{6}|\*{3}|•|…|\.\.\.|^(.)\1+$|^[xX-]+$/;
const FILL_ME_IN =
  /example|placeholder|redacted|change[_-]?(?:me|this|it)|replace[_-]?(?:me|this|with)|[_-]in[_-]prod|(?:^|[_ -])(?:your|dummy|fake|sample|insert|here|xxxx?)(?:[_ -]|$)|^your/i;
const TEMPLATE =
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?|\d)(?:$|[./:[-])|[$#%]\{[\w .:/-]+(?:[}([?|]|$)|^\$[({]|\{\{|^\{[\w.[\]'"()]*\}?$|^<(?:[\w .:/|-]*>|[\w-]*$)|^<%|^\[[A-Za-z _-]*\]$|^%\w+%$|^%\(?\w*\)?[sdvq](?:$|\W%s)|^\+[\w.]+\)|^\+[A-Za-z_.]{1,30}\+?$|^__\w+__$|^@\w+@$/;
const LOCATION =
  /^(?:[a-z][a-z\d+]*:\/\/|arn:|~\/|\.\.?\/|[A-Za-z]:\\|\/[a-z_.-]+(?:\/|$)|[a-z]+\/[a-z\d_.-]+\/[a-z_.-]+(?:\/|$))|^[\w./-]+\.(?:pem|key|json|txt|ya?ml|[jt]sx?|py|env|p12|md|html?)$/;

/** Values made only of these words describe a secret, or are a well-known default. */
const DESCRIPTIVE =
  /^(?:[^a-z\d]*(?:pass(?:word|wd|phrase)?|pwd?|secrets?|tokens?|keys?|api|auth|access|client|user(?:name)?|my|the|some|an?|new|old|current|confirm|wrong|invalid|valid|bad|test(?:ing)?|mock|demo|dev|local|db|foo|bar|baz|value|name|str(?:ing)?|text|number|bool(?:ean)?|object|true|false|null|nil|none|undefined|unknown|empty|not|un|set|required|optional|missing|hidden|masked|hashed|encrypted|provided|incorrect|disabled|enabled|default|inherit|todo|tbd|yes|no|postgres(?:ql)?|mysql|redis|root|admin|guest)){1,5}[^a-z\d]*$/i;
const SENTENCE =
  /\b(?:the|is|are|be|to|of|for|must|your|an?|or|and|not|with|in|if|pass(?:word|phrase)|secret|token|key)s?\b/i;

/** A call, an index, a member, a generic type or an operator: what stands unquoted in source code. */
const EXPRESSION =
  /^[!&*@$(<[{-]*[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$#][\w$]*)*(?:(?:!|\?\.)?[([<]|\{$|\|\||&&|\?\?|[=!]==?|=>|\+\+)|^[!&*@$]*[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->|\|)[A-Za-z_$#][\w$]*)+[!?]?(?:$|[,;:)}\]])|^[([{/=>|]|^\*+\)|^(?:[\w$]{1,2}|null|true|false|![01])[,;})]/;
/** A hex number, a timestamp, a duration, a score, the line number in a line from grep, or an option of a flag. */
const TOOL_OUTPUT =
  /^(?:0x[\dA-Fa-f]{1,16}U?L{0,2}|\d{4}-\d\d-\d\dT\d.*|[\d.]+(?:m?s|%)|\d+\/\d+|\d{1,5}:.*|[a-z]+=[a-z]+)$/;
/** An Ethereum address, a publishable key, a namespaced name, a member, a dependency or a regular expression. */
const NO_KEY =
  /^0x[\dA-Fa-f]{40}$|^pk_(?:live|test)_|^[a-z]+(?:\.[a-z]+)+\/[a-z][A-Za-z-]*$|^[A-Za-z]+\.[A-Z]+(?:_[A-Z]+)+$|^npm:|\[\^?(?:a-z|A-Z|0-9)/;
const NUMBERED_WORD = /(?:[A-Z]?[a-z]+|[A-Z]+)?\d+/g;
const TECHNICAL_TERM =
  /^(?:(?:base|b|utf|u?int|[iuf]|float|bytes|sha|md|aes|[her]s|ed|x|pkcs|argon|pbkdf|o?auth|v)(?:[1258]|12|16|32|64|128|256|509|512|25519)|(?:pass(?:word)?|pwd?|secret|token|key|arg|value)\d)$/i;
/** What nearly every test of a login form types. */
const TEST_PASSWORD = /^(?:(?:test|wrong|new)_?)?(?:test|pass|password)123(?:4|45|456)?!?$/i;

/** Whether a value only stands in for a secret. */
export function isPlaceholder(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  return MASK.test(sample) || FILL_ME_IN.test(sample) || TEMPLATE.test(sample);
}

export function isLocation(value: string): boolean {
  return LOCATION.test(value.slice(0, SAMPLE_LENGTH));
}

/** Judges a value that is known to be a literal: quoted, in an env line, in a URL. */
export function isSecretLiteral(value: string, bar: Bar): boolean {
  if (value.length < { password: 4, key: 8, 'long-key': 20 }[bar]) return false;
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (isPlaceholder(sample) || isLocation(sample)) return false;
  if (bar === 'password') return isChosenPassword(sample);
  if (/[^!-~]/.test(sample) || NO_KEY.test(sample)) return false;
  if (bar === 'long-key') return /^[\w+/=.~-]+$/.test(sample) && !isWordsOnly(sample) && looksGenerated(sample);
  return /^\d{16}/.test(sample) || (looksGenerated(sample) && !isWordsOnly(sample)) || isShortKey(sample);
}

/** Judges a value that may as well be source code or the next word of a sentence. */
export function isSecretWord(value: string, bar: Bar): boolean {
  if (value.length < 6) return false;
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (isWordsOnly(sample) || isTechnicalName(sample) || TOOL_OUTPUT.test(sample)) return false;
  if (EXPRESSION.test(sample) && !isNoiseWithBrackets(sample)) return false;
  return isSecretLiteral(sample, bar);
}

/** Four or more words joined by hyphens, as password managers make them. */
export function isWordChain(value: string): boolean {
  return (
    value.length < SAMPLE_LENGTH && /^[a-z]{3,}(?:-[a-z]{3,}){3,}$/.test(value) && isSecretLiteral(value, 'password')
  );
}

function isChosenPassword(value: string): boolean {
  if (DESCRIPTIVE.test(value) || TEST_PASSWORD.test(value)) return false;
  if (/\[\w+=\w+\]|\\n/.test(value) || !/[A-Za-z\d]/.test(value)) return false;
  // Chinese, Japanese and Korean need no spaces, in a message or around a password.
  if (/[\u3040-\u9fff\uac00-\ud7af]{3}/.test(value) && !/[!-~]{5}/.test(value)) return false;
  if (/\s/.test(value)) return /^\w[\w!@#$%&*'-]*(?: [\w!@#$%&*'-]+)+$/.test(value) && isPassphrase(value);
  // A label in some language, the name of a variable or a constant, or a version range.
  if (/^[A-Z][^A-Z\d!-@_]+$|^[A-Z]+(?:_[A-Z\d]+)+$|^[~^>=]*\d+\.\d+\.|^(?:process\.env|env|os\.environ)\b/.test(value))
    return looksRandom(value) && /^[A-Za-z]+$/.test(value);
  return !(isWordsOnly(value) && /[./:]|(?:password|Password|PASSWORD)/.test(value));
}

/** Too short for chance to show, or chosen by a person, yet neither a word nor a slug. */
function isShortKey(value: string): boolean {
  return /^[A-Za-z\d!@#$]{10,}$/.test(value) && /\d[A-Za-z!]|[A-Za-z]\d{3}/.test(value) && !isTechnicalName(value);
}

/** Words whose only digits belong to terms such as `Uint8` and `base64`. */
function isTechnicalName(value: string): boolean {
  return (
    /^[\w-]+$/.test(value) &&
    /\d/.test(value) &&
    !hasStrayDigits(value) &&
    !looksRandom(value.replace(NUMBERED_WORD, ' '))
  );
}

function hasStrayDigits(value: string): boolean {
  return (value.replace(/_(?=\d)/g, '').match(NUMBERED_WORD) ?? []).some((word) => !TECHNICAL_TERM.test(word));
}

function isPassphrase(value: string): boolean {
  return !SENTENCE.test(value) && (/[A-Za-z]\d|\d[A-Za-z!]/.test(value) || /^[a-z]+(?: [a-z\d]+){2}/.test(value));
}

/** Letters and joining punctuation that read as words, like an identifier. */
function isWordsOnly(value: string): boolean {
  if (!/^[!#$&*@~]?[A-Za-z_./:'*-]+[!?]?$/.test(value)) return false;
  return (
    !/[A-Z].*[a-z]|[a-z].*[A-Z]|^[a-z]{16,}$|^[A-Z]{16,}$/.test(value) || value.length < 10 || !looksGenerated(value)
  );
}

/** A generated password may hold a dot or a bracket by chance, but code holds no such noise around it. */
function isNoiseWithBrackets(value: string): boolean {
  if (!/[([]/.test(value) && hasRandomRun(value)) return true;
  if (!looksRandom(value)) return false;
  if (/^[A-Za-z\d+/=]{32,}$/.test(value)) return true;
  const [head = ''] = /[\w$]+/.exec(value) ?? [];
  if (/\d[A-Za-z]/.test(head) && hasStrayDigits(head)) return true;
  // Minified code is noise too, but runs on for longer.
  if (value.length > 32 || !/[A-Z]/.test(value) || !/[a-z]/.test(value)) return false;
  return /[#%^~]|.@|\w[!$]\w|^[^([{]*[)\]}]\w/.test(value) || (/\d[A-Za-z]/.test(value) && hasStrayDigits(value));
}
