import { isKey, isKeyRun, isPassword, isPasswordWord, type ContextRule } from './context-rule';

/** Secrets that a command, a statement or a call takes by position or by a short flag. */
export const COMMAND_RULES: readonly ContextRule[] = [
  {
    kind: 'password',
    keywords: ['curl'],
    pattern:
      /\s(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])["']?[\w.@+${}-]{1,80}:(?<=curl[^]{0,1000})(?!\/\/|\d{1,5}\s)([^\s"'`]+)/g,
    accepts: isPassword,
  },
  {
    kind: 'password',
    keywords: ['mysql', 'mariadb'],
    pattern: /(?:mysql|mariadb)[\w-]{0,12}(?: (?:(?!mysql|mariadb)[^\n|;&]){0,200}?)? -p(?=\S)/g,
    accepts: isPasswordArgument,
  },
  {
    kind: 'password',
    keywords: ['sshpass', ' login ', 'mongo', 'redis-cli', 'sqlcmd'],
    pattern:
      /(?:(?:sshpass|(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?(?= -))(?: [^\s|;&]{1,80}){0,8}? -p|redis-cli(?: [^\s|;&]{1,80}){0,8}? -a|sqlcmd(?: [^\s|;&]{1,80}){0,8}? -P) ?/g,
    accepts: isPasswordArgument,
  },
  {
    kind: 'password',
    keywords: ['identified ', 'password'],
    pattern: /\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|identified by|PASSWORD|(?:with|encrypted) password) (?=')/g,
    accepts: isPassword,
  },
  {
    kind: 'password',
    keywords: ['auth(', 'auth=('],
    pattern: /(?:auth=|BasicAuth)\(\\?["'][^"'\n]{1,80}["'], ?(?=\\?["'])/g,
    accepts: isPassword,
  },
  {
    kind: 'password',
    keywords: ['-stdin', 'sudo -s', '--with-token'],
    pattern:
      /echo (?:-n )?(?:\\?["'])?([^\s"'\\]{4,200})(?=(?:\\?["'])? ?\| ?(?:sudo -S|[^\n|]{0,120}--(?:password-stdin|with-token)))/g,
    accepts: isPassword,
  },
  {
    kind: 'api-key',
    keywords: ['curl'],
    pattern: /\s(?:-u|--user) ["']?([\w-]{20,200})(?=:["'\s])/g,
    accepts: isKey,
  },
  {
    kind: 'password',
    keywords: ['chpasswd'],
    pattern: /echo (?:\\?["'])?[\w.${}-]{1,40}:([^\s"'\\]{4,200})(?=(?:\\?["'])? ?\| ?(?:sudo )?chpasswd)/g,
    accepts: isPassword,
  },
  {
    kind: 'password',
    keywords: ['-securestring', 'htpasswd', 'ldap', ' -a ', 'add_user', 'gh secret', 'smbclient', 'lftp', 'zip -'],
    pattern:
      /ConvertTo-SecureString (?:-String )?(?=\\?["'])|htpasswd -[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:[\w./-]{1,80} (?=[\w.@-]{1,40} [^\s|>]))?[\w.@-]{1,40} |ldap[a-z]{3,6}(?: [^\s|;&]{1,80}){0,12}? -w |\bhttps? -a [\w.@-]{1,80}:|rabbitmqctl add_user [\w.-]{1,40} |secret set [\w-]{1,80} (?:--body|-b)[ =]|smbclient(?: [^\s|;&]{1,80}){0,6}? -U ?[\w.\\/-]{1,80}%|lftp -u [\w.@-]{1,80},|zip (?:-\w{1,4} ){0,3}-P /g,
    accepts: isPasswordWord,
  },
  {
    kind: 'password',
    keywords: ['login(', 'auth(', 'getconnection(', 'credential(', 'credentials('],
    pattern:
      /(?:\.login|\.auth|getConnection|(?:Network|Plain|Password)Credentials?)\((?:[^\s,()]{1,200}, ?){1,2}(?=\\?["'][^\s"']{1,80}["']\))/g,
    accepts: isPasswordWord,
  },
  {
    kind: 'token',
    keywords: [' login ', 'authtoken'],
    pattern: /(?:(?:vault|cargo|wandb) login|authtoken) /g,
    accepts: isKeyRun,
  },
];

/** `-p` maps a port too. */
function isPasswordArgument(value: string): boolean {
  return isPassword(value) && !/^\d+:\d+$/.test(value);
}
