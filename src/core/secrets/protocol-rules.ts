import { isKey, isKeyRun, isPassword, isPasswordWord, type ContextRule } from './context-rule';
import { SAMPLE_LENGTH } from './randomness';
import { isPlaceholder, isSecretLiteral } from './values';

/** Secrets in URLs, HTTP headers and the formats of single providers. */
export const PROTOCOL_RULES: readonly ContextRule[] = [
  {
    kind: 'url-password',
    keywords: ['://'],
    // Runs to the last @, as people leave one in a password unescaped. Digits and a slash are a port and a path.
    pattern:
      /:\/\/[^\s:/"'`<>]{0,128}:(?!\d{1,5}[/?,]|\$\{)((?:[^\s"`:]|:(?!\/\/)){1,256}?)(?=@(?![^\s"'`/?,]{0,64}@|sha256:)[\w[${<%])/g,
    accepts: isPassword,
  },
  {
    kind: 'url-token',
    keywords: ['://'],
    pattern: /:\/\/([\w-]{20,256})(?=(?::|:x-oauth-basic)?@)/g,
    accepts: isKeyRun,
  },
  {
    kind: 'url-token',
    keywords: ['://', 'sig='],
    pattern: /[?&;](?:key|sig|signature|code|jwt|x-amz-signature|x-goog-signature)=([\w%+/=.~-]+)/gi,
    accepts: (value) => value.length >= 16 && isKey(value),
  },
  {
    kind: 'url-password',
    keywords: ['@tcp', 'jdbc:oracle', 'sqlplus'],
    pattern: /(?:(?:jdbc:oracle:\w{3,4}:|sqlplus (?:-\w )?)\w{1,40}\/|\w:(?=[^\s:@]{1,64}@tcp\())([^\s:@]{1,64})(?=@)/g,
    accepts: isPassword,
  },
  {
    kind: 'url-token',
    keywords: ['alchemy.com/', 'infura.io/', 'incomingwebhook/'],
    pattern: /(?:alchemy\.com\/v2|infura\.io\/(?:ws\/)?v3|IncomingWebhook)\/([\w-]+)/g,
    accepts: isLongKey,
  },
  {
    kind: 'password',
    keywords: [':5432:'],
    // A line of .pgpass.
    pattern: /:5432:[\w*-]{1,63}:[A-Za-z_*][\w.@-]{0,62}:/g,
    accepts: isPassword,
  },
  {
    kind: 'private-key',
    keywords: ['ls0tls1crudjti'],
    // Kubernetes holds a key block in base64 once more. So it does a certificate, which is public.
    pattern: /(LS0tLS1CRUdJTi[A-Za-z\d+/=]*)/g,
    accepts: (value) => value.length > 80 && decodeStart(value).includes('PRIVATE KEY'),
  },
  {
    kind: 'webhook-url',
    keywords: ['hooks'],
    pattern:
      /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks)\/([\w/-]+)/gi,
    accepts: (value) =>
      value.length >= 24 && /[a-z].*[A-Z\d]/.test(value.slice(0, SAMPLE_LENGTH)) && !isPlaceholder(value),
  },
  {
    kind: 'bearer-token',
    keywords: ['bearer'],
    pattern: /bearer(?: {1,4}|%20)([\w.~+/=|:%!@#$^*-]*[\w~+/=-])/gi,
    accepts: isKey,
  },
  {
    kind: 'basic-auth',
    keywords: ['basic '],
    pattern: /\bbasic ([A-Za-z\d+/]{8}[A-Za-z\d+/=]*)/gi,
    accepts: isBasicCredential,
  },
  {
    kind: 'auth-header',
    keywords: ['authorization'],
    pattern: /authorization[\\"'\]]{0,9} ?[:=,] ?b?[\\"']{0,8}[a-z-]{3,20} ([\w.~+/=|:%-]*[\w~+/=-])/gi,
    accepts: (value) => isKeyRun(value) || (isPasswordWord(value) && !/^[A-Za-z]+=|=$/.test(value)),
  },
  {
    kind: 'cookie',
    keywords: ['cookie', ' -b '],
    pattern:
      /(?:cookie(?:[\\"']{0,8} ?[:=] ?\[?| )| -b )[\\"']{0,8}(?=[\w.-]{1,64}=)((?:[\w.-]{1,64}=[^\s;"'`\\]*(?:; ?(?=[\w.-]{1,64}=)(?!path|domain|expires|max-age|samesite))?){1,64})/gi,
    accepts: (cookies) => cookies.split(';', 64).some((cookie) => isKey(cookie.slice(cookie.indexOf('=') + 1))),
  },
  {
    kind: 'cookie',
    keywords: ['sessid=', 'sessionid=', 'connect.sid='],
    pattern: /(?:PHPSESSID|JSESSIONID|\bsessionid|connect\.sid)=([\w%.-]+)/g,
    accepts: isKeyRun,
  },
  {
    kind: 'aws-secret-key',
    keywords: ['akia'],
    // The console's CSV, and people, put the secret right after the id.
    pattern: /AKIA[A-Z\d]{16}[\s,:"'|/]{1,8}([A-Za-z\d+/]{40})(?![A-Za-z\d+/])/g,
    accepts: isLongKey,
  },
  {
    kind: 'azure-key',
    keywords: ['q~'],
    pattern: /(?<![\w~.-])([\w~.-]{3}\dQ~[\w~.-]{30,34})(?![\w~-])/g,
    accepts: isLongKey,
  },
  {
    kind: 'telegram-token',
    keywords: [':aa'],
    pattern: /(?<!\d)(\d{8,12}:AA[\w-]{30}[\w-]*)/g,
    accepts: isKey,
  },
];

function isLongKey(value: string): boolean {
  return isSecretLiteral(value, 'long-key');
}

function isBasicCredential(value: string): boolean {
  const pair = decodeStart(value);
  return /^[ -9;-~]*:[ -~]*$/.test(pair) && !/^user(?:name)?:pass(?:word)?$/.test(pair);
}

function decodeStart(base64: string): string {
  return Buffer.from(base64.slice(0, SAMPLE_LENGTH), 'base64').toString('latin1');
}
