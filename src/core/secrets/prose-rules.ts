import { isKeyRun, isPasswordWord, type ContextRule } from './context-rule';
import { isSecretWord, isWordChain } from './values';

/** Such as "for the staging box" or "I use". */
const QUALIFIER = /(?: (?:for|of|on|to|in|at|I|we|you|that)(?: [\w@.'-]{1,40}){1,5}?| \([\w .-]{1,40}\))?/.source;
const VERB =
  /(?: (?:is|was|to|(?:should|will) be|has been)(?: (?:now|still|just|actually|currently))?(?: (?:(?:re)?set|changed) to| generated for [\w@.-]{1,40})?:?|'s| [-–—→]| ->)/
    .source;
/** A value on a line of its own, perhaps in a code fence, under a line that ends in a colon. */
const NEXT_LINE =
  /(?: is)?: ?(?:\r?\n|\\n){1,2}(?:```\r?\n)?(?=(?:\+ )? {0,4}[^\s:=]{6,200}={0,2}(?:\r?\n|\\n|$))(?:\+ )? {0,4}/
    .source;

const PASSWORD =
  /(?:\b|(?<=\\n))(?:pass(?:word|phrase|code)|(?:pwd?|(?:the|my|and|admin|root|user|db) pass)(?= (?:is|for) ))/.source;
const PASSWORD_ABROAD = [
  'passwort',
  'kennwort',
  'contraseña',
  'senha',
  'mot de passe',
  'пароль',
  '密码',
  'パスワード',
  '비밀번호',
];
const KEY =
  /(?:\b|(?<=\\n))(?:(?:api|access|secret|private|license) key|token|secret|(?:this|my|our)(?: [\w-]{1,20})? (?<!(?:cache|public|primary|sort|partition|idempotency|gpg|ssh|host) )key)/
    .source;
const KEY_WORDS = ['key', 'token', 'secret'];
/** A measure, a standard, a ticket, a version, an e-mail address, or words of another script. */
const TERM_WITH_DIGITS =
  /^\d+[+-][a-z]+$|^[a-z]+-\d{1,3}$|^[A-Z]+-\d+|^v?\d+\.\d[\w.-]*$|^(?:i18n|l10n|a11y|2fa|k8s|e2e)-[a-z]+$|^[\w.+-]+@[a-z\d.-]+\.[a-z]{2,}$|[^!-~]/;

/** Secrets that a person states in a sentence. */
export const PROSE_RULES: readonly ContextRule[] = [
  {
    kind: 'password',
    keywords: ['password', 'passphrase', 'passcode', 'pass is', 'pass for', 'pw ', 'pwd '],
    // A colon or an equals sign right after the bare name makes an assignment, which is judged as one.
    pattern: new RegExp(
      `${PASSWORD}(?:${QUALIFIER}(?:${NEXT_LINE}|(?:${VERB}|(?<!password)(?::|(?<!pass(?:phrase|code)) =)) )| )(?:\\*\\*)?`,
      'gi',
    ),
    accepts: isPasswordInProse,
  },
  {
    kind: 'password',
    keywords: PASSWORD_ABROAD,
    pattern: new RegExp(`(?:${PASSWORD_ABROAD.join('|')})(?: ?[:：=是为は]{1,2} ?| (?:ist|lautet|es|é|est) )`, 'gi'),
    accepts: isPasswordInProse,
  },
  {
    kind: 'password',
    keywords: ['as pass', 's the pass', 's my pass', 'for the pass'],
    pattern:
      /(?<=^|[\s"'`])([^\s"'`]{6,64})(?=["'`]? (?:as|(?:[ai]s|for) (?:the|my)) pass(?:word|phrase)(?! ?(?:hash|field|grant|column|reset|manager|polic)))/g,
    accepts: isPasswordInProse,
  },
  {
    kind: 'password',
    keywords: ['credentials ', 'credentials:', 'creds', 'in with ', 'in as ', 'login:', 'login is '],
    pattern:
      /(?:(?:cred(?:ential)?s|login)(?: are:?| is|:)|(?:log|sign) ?in (?:with|as)) `?[\w@.-]{1,40}(?::|`? \/ )/gi,
    accepts: isPasswordInProse,
  },
  {
    kind: 'secret',
    keywords: KEY_WORDS,
    pattern: new RegExp(
      `${KEY}(?:${QUALIFIER}(?:${NEXT_LINE}|(?:(?! to )${VERB}|(?<=(?:set|change)d? [\\w ]{1,30}) to|:) )| )(?=["'\`]?[\\w+/=.-]{16})`,
      'gi',
    ),
    accepts: isStatedKey,
  },
  {
    kind: 'api-key',
    keywords: KEY_WORDS,
    // A sentence that states the value outright is believed even of a UUID or a short key.
    pattern: new RegExp(
      `(?:\\b|(?<=\\\\n))(?:(?:api|access|secret) (?:key|token)|(?:the|my|client) secret|my key)(?: provided|${QUALIFIER})(?: is:?|:) `,
      'gi',
    ),
    accepts: (value) => isSecretWord(value, 'key'),
  },
  {
    kind: 'secret',
    keywords: KEY_WORDS,
    // A bare "key" is as often a map's, so a hash does not count.
    pattern: /(?:\b|(?<=\\n))(?:the key|key for(?: [\w.-]{1,40}){1,4}?(?= is))(?: is)?:? (?=["'`]?[\w+/=.-]{20})/gi,
    accepts: (value) => isStatedKey(value) && !/^[\da-f-]+$/i.test(value),
  },
  {
    kind: 'api-key',
    keywords: ['s the api', 's my api', 's the token', 's my token'],
    pattern: /(?<![\w+/=.-])([\w+/=.-]{16,200})(?=["'`]? [ai]s (?:the|my) (?:api key|token))/gi,
    accepts: isStatedKey,
  },
];

function isStatedKey(value: string): boolean {
  return isKeyRun(value) && isSecretWord(value, 'key');
}

/** In a sentence, only a mix of letters with digits or symbols is clearly not a word. */
function isPasswordInProse(value: string): boolean {
  if (isWordChain(value)) return true;
  return isPasswordWord(value) && /[A-Za-z]/.test(value) && !TERM_WITH_DIGITS.test(value);
}
