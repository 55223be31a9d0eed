// Made-up secrets, assembled at run time so that the repository holds nothing a scanner would flag.
import { wordlist } from '@scure/bip39/wordlists/english.js';

const DIGITS = '0123456789';
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();
const HEX = `${DIGITS}abcdef`;
const ALNUM = UPPER + LOWER + DIGITS;
const URL_SAFE = `${ALNUM}_-`;
const BASE64 = `${ALNUM}+/`;

/** Returns `draw(length, alphabet)`, which gives the same strings for the same seed. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    return Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 8;
  };
  return (length, alphabet = ALNUM) => Array.from({ length }, () => alphabet[next() % alphabet.length]).join('');
}

const base64 = (text, encoding = 'base64') => Buffer.from(text).toString(encoding);
const anthropicKey = (draw) => `${['sk', 'ant', 'api03'].join('-')}-${draw(93, URL_SAFE)}AA`;
const password = (draw) => draw(1, UPPER) + draw(4) + draw(1, DIGITS) + draw(1, '!@#%^*') + draw(6) + draw(1, LOWER);
const urlPassword = (draw) => draw(6) + draw(1, DIGITS) + draw(9);
const humanPassword = (draw) => draw(1, ['Summer', 'hunter', 'Blue-Falcon', 'Tr0ub4dor&', 'letmein']) + draw(3, DIGITS);
const key = (draw) => draw(32);
const hexKey = (draw) => draw(32, HEX);
const uuidKey = (draw) => [8, 4, 4, 4, 12].map((length) => draw(length, HEX)).join('-');
const SEED_WORDS = wordlist.filter((word) => word.length > 6 && !/^(?:example|recovery)$/.test(word));
const seedPhrase =
  (gap, length = 12) =>
  (draw) =>
    Array.from({ length }, () => draw(1, SEED_WORDS)).join(gap);
const wordChain = (draw) => [1, 2, 3, 4].map(() => draw(1, ['maple', 'otter', 'quartz', 'violin', 'ember'])).join('-');
const jwt = (draw) =>
  [base64('{"alg":"HS256"}', 'base64url'), base64(`{"sub":"${draw(12)}"}`, 'base64url'), draw(43, URL_SAFE)].join('.');
const marker = (edge, type = 'RSA ') => `-----${edge} ${type}PRIVATE KEY-----`;
const keyLines = (draw) => [`MII${draw(61, BASE64)}`, draw(64, BASE64), draw(64, BASE64), `${draw(10, BASE64)}==`];
const pem = (separator) => (draw) => keyLines(draw).join(separator);
const prefixed = (prefix, length, alphabet) => (draw) => prefix + draw(length, alphabet);

/** In a template, `§` is where the value goes. */
const kind = (name, makeValue, template = 'the run printed § and stopped') => ({
  name,
  make(seed) {
    const value = makeValue(seeded(seed));
    return { text: template.split('§').join(value), value };
  },
});

export const fakeAnthropicKey = (seed = 0) => anthropicKey(seeded(seed));

export const secretKinds = [
  kind('aws access key', prefixed('AKIA', 16, `${UPPER}234567`)),
  kind('aws secret key', prefixed('', 40, BASE64), 'aws_secret_access_key = §\nregion = eu-west-1'),
  kind('aws secret in JSON', prefixed('', 40, BASE64), '{"SecretAccessKey": "§"}'),
  kind('aws session token', prefixed('', 300, BASE64), 'export AWS_SESSION_TOKEN=§'),
  kind('azure storage key', (draw) => `${draw(86, BASE64)}==`, 'AccountName=files;AccountKey=§;EndpointSuffix=core'),
  kind('azure client secret', (draw) => `${draw(3)}8Q~${draw(34)}`),
  kind('azure signature', (draw) => `${draw(43)}%3D`, 'https://a.blob.core.windows.net/c?sv=2022-11-02&sig=§&sp=r'),
  kind('google api key', prefixed('AIza', 35, URL_SAFE)),
  kind('google oauth secret', prefixed('GOCSPX-', 28, URL_SAFE)),
  kind('google access token', prefixed('ya29.', 120, URL_SAFE)),
  kind('google refresh token', prefixed('1//0', 90, URL_SAFE)),
  kind('anthropic key', anthropicKey),
  kind('anthropic oauth token', prefixed('sk-ant-oat01-', 95, URL_SAFE)),
  kind('openai key', prefixed('sk-', 48)),
  kind('openai project key', prefixed('sk-proj-', 156, URL_SAFE)),
  kind('openrouter key', prefixed('sk-or-v1-', 64, HEX)),
  kind('deepseek key', prefixed('sk-', 32, HEX)),
  kind('groq key', prefixed('gsk_', 52)),
  kind('xai key', prefixed('xai-', 80)),
  kind('hugging face token', prefixed('hf_', 34, UPPER + LOWER)),
  kind('github token', prefixed('ghp_', 36)),
  kind('github fine-grained token', (draw) => `github_pat_${draw(22)}_${draw(59)}`),
  kind('gitlab token', prefixed('glpat-', 20, URL_SAFE)),
  kind('gitlab agent token', prefixed('glagent-', 50, URL_SAFE)),
  kind('bedrock session key', prefixed('bedrock-api-key-', 200, BASE64)),
  kind('fly token', prefixed('fm2_', 200, BASE64)),
  kind('terraform token', prefixed('atlasv1.', 67, URL_SAFE)),
  kind('resend key', (draw) => `re_${draw(8)}_${draw(24)}`),
  kind('sk_ key', prefixed('sk_', 48, HEX)),
  kind('key block in base64', (draw) => base64(`${marker('BEGIN')}\n${pem('\n')(draw)}`), 'tls.data: §'),
  kind('key in a path', hexKey, 'https://mainnet.infura.io/v3/§'),
  kind('pgpass line', password, 'db.acme.dev:5432:shop:app:§'),
  kind('curl cookie', key, "curl -b 'theme=dark; session=§' https://acme.dev"),
  kind('key on the next line', key, "const apiKey =\n  '§';"),
  kind('key with an optional type', key, 'api_key: Optional[str] = "§"'),
  kind('password in a C array', password, 'char password[] = "§";'),
  kind('password that Chinese follows', humanPassword, '请用 DB_PASSWORD=§然后重启服务'),
  kind('password that Korean follows', password, 'password: §입니다'),
  kind('key that Japanese follows', hexKey, 'API_KEY=§を使ってください'),
  kind('date as a password', (draw) => `19${draw(2, DIGITS)}-05-12${draw(1, ['', 'Tiger!'])}`, 'password: §'),
  kind('npm token', prefixed('npm_', 36)),
  kind('npmrc token', hexKey, '//registry.npmjs.org/:_authToken=§\n'),
  kind('pypi token', prefixed('pypi-AgEI', 150, URL_SAFE)),
  kind('docker token', prefixed('dckr_pat_', 27, URL_SAFE)),
  kind('docker config', (draw) => base64(`ci:${draw(16)}`), '{"auths":{"ghcr.io":{"auth":"§"}}}'),
  kind('slack token', (draw) => `xoxb-${draw(12, DIGITS)}-${draw(13, DIGITS)}-${draw(24)}`),
  kind(
    'slack webhook',
    (draw) => `T${draw(8, UPPER)}/B${draw(8, UPPER)}/${draw(24)}`,
    'https://hooks.slack.com/services/§',
  ),
  kind('stripe key', prefixed('sk_live_', 24)),
  kind('sendgrid key', (draw) => `SG.${draw(22, URL_SAFE)}.${draw(43, URL_SAFE)}`),
  kind('twilio key', prefixed('SK', 32, HEX)),
  kind('twilio auth token', hexKey, 'TWILIO_AUTH_TOKEN=§'),
  kind('discord token', (draw) => `${base64(`1${draw(17, DIGITS)}`)}.${draw(6, URL_SAFE)}.${draw(38, URL_SAFE)}`),
  kind('discord webhook', (draw) => `${draw(18, DIGITS)}/${draw(68, URL_SAFE)}`, 'https://discord.com/api/webhooks/§'),
  kind(
    'telegram token',
    (draw) => `${draw(10, DIGITS)}:AA${draw(33, URL_SAFE)}`,
    'https://api.telegram.org/bot§/getMe',
  ),
  kind('linear key', prefixed('lin_api_', 40)),
  kind('vault token', prefixed('hvs.', 95, URL_SAFE)),
  kind('jwt', jwt),
  kind('bearer header', key, 'curl -H "Authorization: Bearer §" https://api.acme.dev'),
  kind('header in a traceback', hexKey, "headers={'Authorization': 'Token §', 'Accept': '*/*'}"),
  kind('basic header', (draw) => base64(`deploy:${draw(12)}`), '> Authorization: Basic §'),
  kind('api key header', key, 'x-api-key: §'),
  kind('cookie', (draw) => `sid=${draw(32)}`, 'Set-Cookie: §; Path=/; HttpOnly'),
  kind('private key', pem('\n'), `${marker('BEGIN')}\n§\n${marker('END')}\n`),
  kind('private key without its end', pem('\n'), `${marker('BEGIN', 'OPENSSH ')}\n§\nand so on`),
  kind('private key without its start', pem('\n'), `last lines:\n§\n${marker('END', 'EC ')}`),
  kind('private key in JSON', pem('\\n'), `{"private_key": "${marker('BEGIN', '')}\\n§\\n${marker('END', '')}\\n"}`),
  kind(
    'private key with line numbers',
    pem('\n     3→'),
    `     1→${marker('BEGIN')}\n     2→§\n     6→${marker('END')}`,
  ),
  kind('postgres url', urlPassword, 'postgresql://app:§@db.internal:5432/main'),
  kind('mongodb url', password, 'mongodb+srv://app:§@cluster0.mongodb.net/main'),
  kind('redis url', urlPassword, 'redis://:§@cache:6379/0'),
  kind('token as the user of a url', prefixed('', 40, HEX), 'https://§@git.acme.dev/app.git'),
  kind('query token', key, 'GET https://api.acme.dev/v1/items?access_token=§&page=2'),
  kind('ado.net string', password, 'Server=db;User Id=sa;Password=§;Encrypt=true'),
  kind('env password', password, 'DB_HOST=db\nDB_PASSWORD=§\nDB_PORT=5432'),
  kind('human env password', humanPassword, 'export SMTP_PASS="§"'),
  kind('env key', key, 'MISTRAL_KEY=§'),
  kind('json password', password, '{"user": "app", "password": "§"}'),
  kind('json inside a string', password, '"{\\"user\\":\\"app\\",\\"password\\":\\"§\\"}"'),
  kind('yaml password', password, 'db:\n  password: §\n  port: 5432'),
  kind('human yaml password', humanPassword, 'db:\n  password: §\n'),
  kind('kubernetes env', password, '- name: DB_PASSWORD\n  value: "§"'),
  kind('toml secret', key, '[oauth]\nclient_secret = "§"'),
  kind('ini password', password, '[client]\npassword = §\n'),
  kind('xml password', password, '<server><password>§</password></server>'),
  kind('key in code', key, "const client = new Client({ apiKey: '§' });"),
  kind('password flag', password, 'deploy --password § --yes'),
  kind('token flag', key, 'deploy --token=§ --yes'),
  kind('curl user', password, 'curl -s -u admin:§ https://ci.acme.dev'),
  kind('mysql flag', password, 'mysql -h db -u root -p§ shop'),
  kind('docker login', password, 'docker login -u ci -p § ghcr.io'),
  kind('sql password', password, "CREATE USER app WITH PASSWORD '§';"),
  kind('netrc', urlPassword, 'machine api.acme.dev login ci password §'),
  kind('password in prose', password, 'Use the staging box, the password is §.'),
  kind('password before its label', password, 'Log in as admin and use § as the password.'),
  kind('password in curly quotes', humanPassword, 'The staging password is “§”'),
  kind('PASS in a script', password, 'USER=deploy\nPASS=§'),
  kind('PASS in JSON', password, '{"PASS": "§"}'),
  kind('PASS of digits', (draw) => draw(10, DIGITS), 'PASS=§'),
  kind('seed phrase in an env file', seedPhrase(' '), 'MNEMONIC_DEV="§"'),
  kind('seed phrase in a sentence', seedPhrase(', '), 'the seed phrase for it was § and it is unused'),
  kind('seed phrase as a list', seedPhrase('", "'), 'const mnemonic: string[] = ["§"];'),
  kind('seed phrase on many lines', seedPhrase('\n1. ', 24), 'Recovery words:\n1. §'),
  kind('passphrase of words', wordChain, 'restic init --password § --repo /srv'),
  kind('pair of credentials', password, 'Credentials: admin / §'),
  kind('password in a table', password, '| User | admin |\n| Password | § |'),
  kind('default in a shell', password, 'DB_PASSWORD=${DB_PASSWORD:-§}'),
  kind('default in code', password, "const password = process.env.DB_PASSWORD ?? '§';"),
  kind('password on stdin', password, 'echo "§" | docker login -u ci --password-stdin'),
  kind('auth pair in a traceback', password, '    requests.get(url, auth=("admin", "§"))'),
  kind('key as the curl user', key, 'curl -u §: https://api.acme.dev'),
  kind('uuid key in prose', uuidKey, 'My API key is §, go ahead.'),
  kind('key in an error', key, 'AuthenticationError: Incorrect API key provided: §.'),
  kind('key in a commit message', key, 'git commit -m "Rotate to API_KEY=§"'),
  kind('dockerfile env', password, 'FROM node:20\nENV DB_PASSWORD §'),
  kind('chpasswd', humanPassword, 'RUN echo "root:§" | chpasswd'),
  kind('xml property', password, '<property name="connection.password">§</property>'),
  kind('xml with a namespace', password, '<wsse:Password Type="PasswordText">§</wsse:Password>'),
  kind('property list', password, '<key>Password</key><string>§</string>'),
  kind('gradle password', password, "storePassword '§'"),
  kind('powershell string', password, 'ConvertTo-SecureString "§" -AsPlainText -Force'),
  kind('htpasswd', humanPassword, 'htpasswd -b .htpasswd bob §'),
  kind('ldap flag', password, 'ldapsearch -x -D cn=admin -w § -b dc=acme'),
  kind('login call', password, 'smtp.login("bob@acme.dev", "§")'),
  kind('vault login', key, 'vault login §'),
  kind('password on the next line', password, 'Here is the password for staging:\n§\nThanks'),
  kind('password in a longer sentence', humanPassword, 'The pw for the staging box is actually § now'),
  kind('password with a purpose', humanPassword, 'password for grafana = §'),
  kind('key with a purpose', key, 'key for the weather service is §'),
  kind('password in German', humanPassword, 'Das Passwort ist §'),
  kind('key in prose', key, 'here is the key §'),
  kind('key before its label', hexKey, 'use § as the API key'),
  kind('notion token', (draw) => `ntn_${draw(11, DIGITS)}${draw(35)}`),
  kind('shopify token', prefixed('shpat_', 32, HEX)),
  kind('grafana token', (draw) => `glsa_${draw(32)}_${draw(8, HEX)}`),
  kind('databricks token', prefixed('dapi', 32, HEX)),
  kind('figma token', prefixed('figd_', 40)),
  kind('vercel token', prefixed('vcp_', 24)),
  kind('cloudflare token', (draw) => `cfut_${draw(40)}${draw(8, HEX)}`),
  kind('tailscale key', (draw) => `tskey-auth-${draw(12)}-${draw(32)}`),
  kind('1password token', (draw) => `ops_${base64(`{"secretKey":"${draw(90)}"}`)}`),
];

const draw = seeded(1);
const uuid = uuidKey(draw);

export const lookAlikes = [
  'seed.push({ kind: one, start: run.start, end: run.end, size: text.length, index: next });',
  '.icon-secret:before{content:"x"}.icon-pass:hover,.icon-key:focus{color:red}',
  'PASS: checkout_v2_total\nPASS=$((PASS + 1))\nPASS=true\nPASS=1234 FAIL=0',
  '{"PASS": "passed"}',
  `MNEMONIC="${'test '.repeat(11)}junk"`,
  'The mnemonic parser must never log input because users paste real wallet words into that field',
  `{ "token": "0x${draw(40, HEX)}" }`,
  `STRIPE_KEY=pk_test_${draw(24)}`,
  `tls.crt: ${base64(`-----BEGIN CERTIFICATE-----\n${draw(64)}`)}`,
  '"newPassword": "8文字以上で入力してください"',
  'HEX_PAT = "[0-9A-Fa-f]{1,4}"',
  '#define SLOT_HAS_TOKEN 0x00000040UL',
  'const TRACE_KEY = "dev.acmeobservability/traceParent";',
  'first pass: 2026-01-04T10:00:00Z',
  'password:\n  "minLength8": true',
  `commit ${draw(40, HEX)}`,
  `image@sha256:${draw(64, HEX)}`,
  `"integrity": "sha512-${draw(86, BASE64)}=="`,
  `"sessionId": "${uuid}"`,
  `task-${draw(32, HEX)} and disk-${draw(24)}`,
  `toolu_01${draw(22)} msg_01${draw(22)} call_${draw(24)}`,
  `cache_key: ${draw(40, HEX)}`,
  `"next_page_token": "${draw(32)}"`,
  `Idempotency-Key: ${uuid}`,
  `data:image/png;base64,${draw(4000, BASE64)}`,
  `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5${draw(48, BASE64)} me@laptop`,
  `-----BEGIN CERTIFICATE-----\n${pem('\n')(draw)}\n-----END CERTIFICATE-----`,
  `if (text.startsWith('${marker('BEGIN')}')) return parsePrivateKeyFromText(text);`,
  `${marker('BEGIN')}\n...\n${marker('END')}`,
  'token: string',
  'secret: Uint8Array;',
  'privateKey: Ed25519PrivateKey,',
  'password: Optional[str] = None',
  'password = getPassword()',
  'password=password1, user=user',
  'const token = await oauth2Client.getAccessToken();',
  'apiKey: process.env.OPENAI_API_KEY',
  'SECRET_KEY=os.environ["SECRET_KEY"]',
  'max_tokens: 8000, input_tokens=123456',
  'token_type: "access_token"',
  '"password": "Enter your password"',
  '"password": "Passwort"',
  'type={shown ? "text" : "password"}',
  'const kind = hidden ? "password" : "email";',
  "['username', 'password', 'remember']",
  'credentials: "same-origin"',
  '"js-tokens": "^4.0.0", "generate-password": "1.7.1"',
  'PWD=/home/dev/app OLDPWD=/home/dev',
  'PASSWORD_MIN_LENGTH=12 PASSWORD_FILE=/run/secrets/db',
  '--- PASS: TestLogin2Factor (0.01s)',
  'API_KEY=your-api-key-here',
  'API_KEY=<YOUR_API_KEY>',
  'DB_PASSWORD=changeme',
  'DB_PASSWORD=${DB_PASSWORD}',
  'password: ${{ secrets.DB_PASSWORD }}',
  'password: ********',
  'PASSWORD=\nUSER=deploy2',
  `GITHUB_TOKEN=ghp_${'x'.repeat(36)}`,
  'ANTHROPIC_API_KEY=sk-ant-...',
  'Authorization: Bearer $TOKEN',
  'Authorization: `Bearer ${token}`',
  'Bearer authentication and Basic configuration',
  'postgres://user:password@localhost:5432/app',
  'http://localhost:5173/@vite/client',
  'git@github.com:acme/app.git',
  'mysql -u root -p shop',
  'docker run -u 1000:1000 -p3306:3306 mysql',
  'docker login --password-stdin ghcr.io',
  'npm_config_registry and hf_hub_download',
  'pip install sk-learn-compatible-estimators',
  'The password is incorrect, and the token is expired.',
  'The password is SHA-256 hashed.',
  'The password is base64-encoded, after password PBKDF2-SHA256 hashing.',
  `The cache key is ${draw(32, HEX)} and the primary key is ${uuid}.`,
  'test_reset_password 0.123s',
  'token: 0x7f3a2b1c9d80',
  'lib/secret:123:return value',
  'secret: projects/123/secrets/db/versions/1',
  'docker build --secret id=npm,src=.npmrc .',
  `docker://alpine:3.19@sha256:${draw(64, HEX)}`,
  'user_pass = "%s:%s" % (user, password)',
  'Password: sql.NullString{}',
  'INVALID_PASSWORD = "E1002"',
  'login({ password: "password123" })',
  'if (DB_PASSWORD==expected) pip("django-secret==1.2.0")',
  'a();e.password=e.password.trim();b("pass:"+e.password)',
  'const password = getPwdFn(ctx)',
  'POSTGRES_PASSWORD=${POSTGRES_PASSWORD:-postgres}',
  'Tests pass: 421/421',
  'Bump generate-password to v2.3.1, then send the password to bob@acme.dev',
  'docker run -u node:node20 curlimages/curl',
  'password:\n  minLength8: true',
  'my pwd is /home/u1/app',
  'sign in with https://accounts2.acme.dev',
  '<td name="password">Required</td>',
  `the key is ${draw(32, HEX)}`,
  'JWT_SECRET=replace-in-production',
  '| password | string | The password of the user |',
  'password=[REDACTED:password] https://[REDACTED:url-token]@host',
];
