/** The body must have the `shape`, or without one must look generated. */
export type TokenFormat = readonly [prefixes: string, kind: string, body: RegExp, minLength: number, shape?: RegExp];

const ALPHANUMERIC = /[A-Za-z\d]*/y;
const WORD = /\w*/y;
const URL_SAFE = /[\w-]*/y;
const DOTTED = /[\w.-]*/y;
const BASE64 = /[A-Za-z\d+/=]*/y;

/**
 * A prefix comes before any shorter one that it begins with. The lengths are well under the issuers' own, so that a
 * token which some tool has already cut short is found too.
 */
export const TOKEN_FORMATS: readonly TokenFormat[] = [
  ['sk-ant-', 'anthropic-key', URL_SAFE, 16],
  ['sk-or-', 'openrouter-key', URL_SAFE, 20],
  ['sk-proj- sk-svcacct- sk-admin-', 'openai-key', URL_SAFE, 16],
  ['sk-', 'openai-key', URL_SAFE, 20],
  ['gsk_', 'groq-key', ALPHANUMERIC, 20],
  ['xai-', 'xai-key', ALPHANUMERIC, 24],
  ['hf_', 'huggingface-token', ALPHANUMERIC, 28],
  ['pplx- r8_ csk- nvapi- tvly- pcsk_ lsv2_ phx_', 'api-key', URL_SAFE, 30],

  ['AKIA ASIA ABIA ACCA', 'aws-access-key', ALPHANUMERIC, 16, /^[A-Z\d]{16}$/],
  ['IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz', 'aws-session-token', BASE64, 40],
  ['ABSK', 'aws-bedrock-key', BASE64, 100, /^QmVkcm9ja0FQSUtleS/],
  ['bedrock-api-key-', 'aws-bedrock-key', BASE64, 40],
  ['AIza', 'google-api-key', URL_SAFE, 30, /^[\w-]{30,40}$/],
  ['GOCSPX-', 'google-oauth-secret', URL_SAFE, 20, /[A-Z\d]/],
  ['ya29.', 'google-oauth-token', DOTTED, 20],
  ['1//0', 'google-oauth-token', URL_SAFE, 30],
  ['dop_v1_ doo_v1_ dor_v1_', 'digitalocean-token', ALPHANUMERIC, 32],
  ['sbp_ sb_secret_', 'supabase-key', URL_SAFE, 24],
  ['npg_', 'password', ALPHANUMERIC, 12, /^(?=.*[A-Z])(?=.*[a-z]).{12}$/],
  ['fo1_ fm1a_ fm1r_ fm2_', 'fly-token', /[\w+/=-]*/y, 40],
  ['atlasv1.', 'terraform-token', /[\w=-]*/y, 40],
  ['sha256~', 'openshift-token', URL_SAFE, 40],
  [
    'dp.pt. dp.st. dp.ct. dp.sa. CCIPAT_ CFPAT- sgp_ squ_ sqp_ sqa_ pscale_ nfp_ pul- HRKU- PMAK- sntry',
    'token',
    /[\w.+/=-]*/y,
    34,
  ],

  ['ghp_ gho_ ghu_ ghr_ github_pat_', 'github-token', WORD, 20],
  ['ghs_', 'github-token', DOTTED, 20],
  [
    'glpat- glptt- glrt- gldt- glcbt- gloas- glft- glimt- glagent- glsoat- glffct- GR1348941',
    'gitlab-token',
    DOTTED,
    16,
  ],
  ['ATATT3 ATBB', 'atlassian-token', /[\w=-]*/y, 28],
  ['npm_', 'npm-token', ALPHANUMERIC, 30],
  ['pypi-', 'pypi-token', URL_SAFE, 40],
  ['rubygems_', 'rubygems-token', ALPHANUMERIC, 32],
  ['AKCp cmVmdGtu', 'artifactory-token', ALPHANUMERIC, 50],
  ['dckr_', 'docker-token', URL_SAFE, 24],

  ['xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxd- xoxe- xapp-', 'slack-token', /[\w%-]*/y, 16],
  ['sk_live_ sk_test_ rk_live_ rk_test_', 'stripe-key', ALPHANUMERIC, 16],
  ['sk_', 'api-key', ALPHANUMERIC, 32],
  ['whsec_', 'webhook-secret', BASE64, 20],
  ['sq0atp- sq0csp-', 'square-token', URL_SAFE, 20],
  ['SG.', 'sendgrid-key', DOTTED, 40, /^[\w-]{16,40}\.[\w-]{16}/],
  ['SK', 'twilio-key', ALPHANUMERIC, 32, /^[\da-f]{32}$/],
  // A Discord token opens with the bot's numeric id in base64.
  [
    'MT Mj Mz ND NT Nj Nz OD OT',
    'discord-token',
    DOTTED,
    55,
    /^(?:[A-Za-z\d]{2}[MNO][DTjz]){5}\w{1,6}\.[\w-]{6}\.[\w-]{27}/,
  ],
  ['re_', 'resend-key', WORD, 33, /^[A-Za-z\d]{8}_(?=.*[A-Z]{2}|.*\d)[A-Za-z\d]{24}$/],
  ['NRAK-', 'new-relic-key', ALPHANUMERIC, 24],
  ['xkeysib-', 'brevo-key', URL_SAFE, 40],

  ['AGE-SECRET-KEY-', 'private-key', ALPHANUMERIC, 40],
  ['eyJ', 'jwt', DOTTED, 24, /^[\w-]{7}[\w-]*\.(?:[\w-]{8}|e30\.|\.[\w-]{8})/],
];
