import type { Bar } from './values';

export interface SecretName {
  kind: string;
  bar: Bar;
}

/** Every name that `classifyName` accepts holds one of these. */
export const NAME_HINTS = 'pass|pw|psk|secret|token|key|cred|auth|_pat|salt';

/** Endings that say which copy or encoding of the secret this is. */
const QUALIFIER =
  /(?:_(?:\d+|v|prod|production|live|staging|stage|dev|test|local|old|new|value|string|str|base|b|hex|raw|plain|data|confirm|confirmation))+$/;
const NOT_SECRET =
  /(?:^|_)(?:public|publishable|pub|site|page|next|continuation|cursor|sync|cancel|cancellation|idempotency|cache|partition|sort|primary_id|foreign|dedupe?|lock|storage|object|row|routing|hashed|max|min|num|total|input|output|design|gpg|host|fingerprint|socket)_(?:api_)?(?:key|token|password)$|(?:^|_)(?:first|second|last|render|depth|compiler?|must|should|all|any|tests?|by|on)_pass$|(?:^|_)(?:max|min)_secret$|^(?:has|is|show|hide|use|forgot|invalid|wrong|incorrect|err|error)_(?:[a-z]+_)?password$|_(?:id|ids|address|file|path|dir|url|uri|name|type|hash|digest|sha|checksum|fingerprint|arn|ref|prefix|pattern|regex|endpoint|header|field|label|version|at|time)$/;

const CLASSES: readonly (readonly [RegExp, string, Bar])[] = [
  [/(?:^|_)secret_access_key$|aws_secret(?:_key)?$/, 'aws-secret-key', 'key'],
  [/aws_(?:session|security)_token$/, 'aws-session-token', 'key'],
  [/(?:^|_)(?:account|shared_access|subscription)_key$/, 'azure-key', 'key'],
  [/pass_?(?:word|wd|phrase|code)$|(?:_|db|ssh|store|key|require)pass$|_pwd?$|(?:^|_)psk$/, 'password', 'password'],
  [/secret(?:_?key)?$/, 'secret', 'password'],
  [
    /(?:api|access|private|auth|app|master|encryption|signing|license|service|admin|client|consumer|role)_?key$/,
    'api-key',
    'key',
  ],
  [/token$|(?:^|_)(?:auth|authorization|pat|cred|creds|credentials?)$/, 'token', 'key'],
  [/^(?:pass|pwd?)$/, 'password', 'password'],
  [/_(?:key|salt)$|(?:password|secret|token|api_key)s?(?:_|$)/, 'secret', 'long-key'],
];

/** What the name of a variable, field, header or flag says about its value, in any casing convention. */
export function classifyName(name: string): SecretName | undefined {
  // In code a bare `key` indexes a map, but a shell variable of that name holds a credential.
  if (name === 'KEY') return { kind: 'secret', bar: 'long-key' };
  const words = name
    .replace(/([a-z])(?=[A-Z\d])/g, '$1_')
    .replace(/[.-]/g, '_')
    .toLowerCase()
    .replace(QUALIFIER, '');
  // PWD is the shell's folder.
  if (NOT_SECRET.test(words) || name === 'PWD') return undefined;
  const [, kind, bar] = CLASSES.find(([pattern]) => pattern.test(words)) ?? [];
  return kind && bar ? { kind, bar } : undefined;
}
