import { compiled, matchAt } from '../system/patterns';
import type { SecretSpan } from './finding';
import { classifyName, NAME_HINTS, type SecretName } from './names';
import { readValue, type Value } from './value-reader';
import { isSecretLiteral, isSecretWord, isWordChain } from './values';

const NAME_TAIL = new RegExp(`(?:${NAME_HINTS})[\\w.-]*`, 'gi');
const MAX_NAME_LENGTH = 80;
const PSEUDO_CLASS = /^(?:before|after|hover|focus|active|disabled)(?:\{|,[.#])/;

const SEPARATOR = new RegExp(
  [
    // Kubernetes and .NET give the name in one field and the value in the next.
    /\\?["']?,?(?:\\n)?\s{1,40}(?:(?:\d{1,6}[\t→]|[+-]) {0,40})?\\?["']?value\\?["']? ?[:=] ?|",\\?"value":/,
    // A declared type, and a long string that a formatter has moved to the next line.
    /(?:(?:: ?| )(?:Optional\[|&(?:'static )?)?[Ss]tr(?:ing)?(?:\]|\?| \| None)?|\[\d{0,4}\]) = /,
    /(?:(?:: string)? =|\\?"?:)(?:\r?\n|\\n)(?:\d{1,6}[\t→]|[+-])? {2,40}(?=\\?["'][^\s"']{8,2000}["'](?:[,;\r\n\\]|$))/,
    // The default of a variable in Terraform, a shell or code, and the next cell of a table.
    /" \{\s{1,40}(?:(?:type|description|sensitive) [^\n]{1,120}\n\s{0,40}){0,3}default {1,20}= |:-|["']?[\])]? (?:\|\||\?\?|or) (?=["'])|[*`]{0,2} {1,40}\| /,
    /(?:\\{0,7}["']\]?|\*\*|`)?[ \t]{0,40}(?::=|\?=|=>|=(?!=[=\s"'])|：|:(?!:)(?:\*\*(?= ))?)[ \t]{0,40}(?:[|>]-?\r?\n[ \t]{1,40})?/,
    /\\?["'], ?(?=\\?["'])|(?:["'\]]{1,3}\)\.(?:type|fill))?\((?=["'])/,
    /<\/key>\s{0,40}<string>|(?:\\?"|(?: [A-Za-z]{1,12}=\\?"[^"<>]{0,160}"){0,3})>(?:<!\[CDATA\[)?/,
    /[ \t]{1,40}/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
);

/** Finds values by the name that they are given: in env files, JSON, YAML, TOML, XML, code, flags and queries. */
export function findAssignments(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  const meanings = new Map<string, SecretName | undefined>();
  let position = 0;
  for (let hint; (hint = matchAt(compiled(NAME_TAIL), text, position));) {
    const nameEnd = (position = NAME_TAIL.lastIndex);
    const separator = matchAt(compiled(SEPARATOR), text, nameEnd)?.[0];
    if (!separator || hint[0].length > MAX_NAME_LENGTH) continue;
    const nameStart = startOfName(text, hint.index);
    const name = text.slice(nameStart, nameEnd);
    const spaced = separator.trim() === '';
    if (spaced && !takesSpacedValue(name)) continue;
    if (!meanings.has(name)) meanings.set(name, classifyName(name));
    const meaning = meanings.get(name);
    if (!meaning) continue;

    const value = readValue(text, nameEnd + separator.length);
    const secret = isSecret(text, { nameStart, name, separator, value }, meaning);
    if (secret) spans.push({ kind: meaning.kind, start: value.start, end: value.end });
    // A harmless string, or the word after a harmless name, may hold the next assignment.
    if (secret || (!value.quoted && value.text.length > MAX_NAME_LENGTH)) position = value.end;
    else if (!value.quoted && separator.length === 1 && !spaced && !value.text.includes('${')) position = value.end;
  }
  return spans;
}

interface Assignment {
  nameStart: number;
  name: string;
  separator: string;
  value: Value;
}

function isSecret(text: string, { nameStart, name, separator, value }: Assignment, { kind, bar }: SecretName): boolean {
  if (value.text.length < 4) return false;
  const before = text.slice(Math.max(0, nameStart - 40), nameStart);
  const after = text.slice(value.end, value.end + 2);
  const shouted = name === name.toUpperCase();
  // Test runners print and count PASS, and a style sheet's `.icon-secret:before` is a selector.
  if (name === 'PASS' && (!/^(?: ?= ?|\\?": ?)$/.test(separator) || /^(?:\d{4}|passed)$/i.test(value.text)))
    return false;
  if (separator === ':' && PSEUDO_CLASS.test(value.text)) return false;
  // A README's badge is public, and `LIMIT = 100;` is a constant.
  if (before.endsWith('.svg?') || (after.startsWith(';') && separator !== '=' && /^\d+$/.test(value.text)))
    return false;
  // In code, `itemKey` holds a hash or a UUID far more often than a secret.
  if (bar === 'long-key' && !shouted && /key$/i.test(name) && /^[\da-f-]+$/.test(value.text) && /[A-Z]/.test(name))
    return false;
  if (separator === '(' && !/(?:^|\.)(?:set|with)/.test(name)) return false;
  if (separator.endsWith(' | ') && !/\| [\w *`]*$/.test(before)) return false;
  // Two neighbours in a list or the arms of a ternary are a name and its value only if the value says so.
  if (/^\\?["'], ?$|^\($| \| $/.test(separator) || /\? ?["']?$/.test(before) !== before.endsWith('?')) {
    return isSecretWord(value.text, bar);
  }
  if (separator.endsWith('>') && !separator.endsWith('=>')) {
    return /<(?:\w+:|key>)?$| (?:name|key)=\\?"$/.test(before) && after === '</' && isSecretLiteral(value.text, bar);
  }
  if (kind === 'password' && isWordChain(value.text)) return true;
  const inQuery = /[?&;]$/.test(before) && !name.includes('.');
  const inShell = separator === ':-' || (separator === '=' && (shouted || name.startsWith('-') || inQuery));
  // A second `=` makes a comparison, unless what follows is noise.
  const literal = value.quoted || (inShell && !value.text.startsWith('='));
  // Outside configuration, a plain word is a password only under that very name.
  const plainWordsCount = shouted || (kind === 'password' && name.length > 4);
  if (literal && separator.trim() !== '' && plainWordsCount) return isSecretLiteral(value.text, bar);
  if (literal && /[\d ]/.test(value.text)) return isSecretLiteral(value.text, bar);
  if (plainWordsCount && /^[a-z-]{8,80}$/.test(value.text) && /^(?:: |=)$/.test(separator)) {
    const fillsLine = /(?:^|[\n\t→])[ +-]*$/.test(before) && /^(?:\r?\n|$)/.test(after);
    if (fillsLine) return isSecretLiteral(value.text, bar);
  }
  return isSecretWord(value.text, bar);
}

/** Flags, Dockerfiles, `aws configure set`, Gradle and redis.conf put only a space before the value. */
function takesSpacedValue(name: string): boolean {
  return name.startsWith('-') || name.includes('_') || /^(?:requirepass|masterauth|(?:store|key)Password)$/.test(name);
}

function startOfName(text: string, hintIndex: number): number {
  let start = hintIndex;
  while (start > hintIndex - MAX_NAME_LENGTH && /[\w.-]/.test(text.charAt(start - 1))) start--;
  // The letter of an escaped line break is no part of the name.
  return text[start - 1] === '\\' && start < hintIndex ? start + 1 : start;
}
