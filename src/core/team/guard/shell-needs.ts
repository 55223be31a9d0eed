import { everyCommand, type SimpleCommand } from './every-command';
import { forgeNeeds, gitNeeds } from './git-needs';
import { COMMITS, oneOf, secretsIn, WRITES, type Need } from './need';

const MAX_COMMAND_CHARS = 200_000;
const MAX_NESTING = 8;

const KEYWORDS = oneOf('if then elif else while until do ! \\{');
const WRAPPERS = oneOf('sudo doas env time nice nohup timeout command builtin exec xargs stdbuf setsid watch npx bunx');
const SHELLS = oneOf('sh bash zsh dash ksh fish pwsh powershell');
const INERT =
  oneOf(`cd pushd popd pwd echo printf true false : test \\[ \\[\\[ \\} fi done for case esac sleep wait exit read
  export set unset which type date seq basename dirname uname whoami id ps printenv tr`);
const READERS =
  oneOf(`cat head tail grep egrep fgrep rg ls tree find fd wc diff cmp comm stat file du df jq sort uniq cut nl
  tac column od realpath readlink sed awk md5sum sha1sum sha256sum`);
const WRITERS = oneOf(
  'rm rmdir mv cp ln touch mkdir chmod chown tee truncate dd install patch apply_patch rsync unzip',
);
const NETWORK = oneOf('curl wget ssh scp sftp rsync nc ncat telnet ftp ping dig nslookup');
const PACKAGERS = oneOf('npm pnpm yarn bun pip pip3 uv cargo gem go brew apt apt-get');
const BROWSERS = oneOf('open xdg-open firefox chromium chromium-browser google-chrome playwright');
const KNOWN = [WRAPPERS, SHELLS, READERS, WRITERS, NETWORK, /^(?:git|gh|echo)$/];
const RELAY_LOOKS =
  /^(?:baton$|team$|status|recall|history|sessions|diff|baton (?:status|resume)|ledger (?:list|show)|team (?:status|gate-check|instances|instructions status))(?: |$)/;
/** These refuse in an agent's shell by themselves, but only while its variables are set. */
const AS_THE_USER = /^team (?:send|note|cancel|takeover|accept|reject)(?: |$)/;

/** Throws on a line that is too long or too deeply nested to follow. */
export function shellNeeds(line: string, nesting = 0): Need[] {
  if (line.length > MAX_COMMAND_CHARS) throw new RangeError(`the command has over ${MAX_COMMAND_CHARS} characters`);
  return everyCommand(line).flatMap((command) => {
    const { words, inputs, outputs } = command;
    const writes = outputs.some((path) => !/^\/dev\/(?:null|stdout|stderr)$/.test(path));
    return [
      ...(writes ? WRITES : []),
      ...(inputs.length > 0 ? (['read'] as const) : []),
      ...secretsIn([...words, ...inputs, ...outputs]),
      ...programNeeds(command, nesting),
    ];
  });
}

function programNeeds(command: SimpleCommand, nesting: number): Need[] {
  if (nesting > MAX_NESTING) throw new RangeError('the command is nested too deeply');
  const start = command.words.findIndex((word) => !KEYWORDS.test(word) && !/^\w+\+?=/.test(word));
  if (start < 0) return [];
  const [path = '', ...args] = command.words.slice(start);
  const program = nameOf(path);
  const running = (words: string[]): Need[] => programNeeds({ ...command, words }, nesting + 1);
  const scripts = (lines: string[]): Need[] => lines.flatMap((line) => shellNeeds(line, nesting + 1));

  if (WRAPPERS.test(program)) return wrapperNeeds(program, args, running, scripts);
  if (program === 'eval') return scripts([args.join(' ')]);
  if (program === 'function') return running(args.slice(1));
  if (SHELLS.test(program)) {
    const flag = args.findIndex((word) => /^-[a-z]*c[a-z]*$|^-command$/i.test(word));
    const script = flag < 0 ? undefined : args.slice(flag + 1).find((word) => !word.startsWith('-'));
    return script === undefined ? ['change', ...scripts(command.fed)] : scripts([script]);
  }
  if (program === 'git') return gitNeeds(args);
  if (program === 'gh' || program === 'glab') return forgeNeeds(args);
  if (program === 'relay') return relayNeeds(args);
  const runs = /^(?:find|fd)$/.test(program) ? commandsAfter(args, /^(?:-(?:exec|execdir|ok|x|X)|--exec.*)$/) : [];
  return [...plainNeeds(program, args), ...runs.flatMap(running)];
}

function wrapperNeeds(
  program: string,
  args: string[],
  running: (words: string[]) => Need[],
  scripts: (lines: string[]) => Need[],
): Need[] {
  if (program === 'command' && /^-[vV]$/.test(args[0] ?? '')) return [];
  const at = args.findIndex((word) => !/^(?:-|\w+=|[\d.]+[smhd]?$|\{\}$)/.test(word));
  const [first, ...rest] = at < 0 ? [] : args.slice(at);
  if (first === undefined) return program === 'env' ? ['secrets'] : [];
  // After a flag, a word that names no known program may be that flag's value.
  const mayBeValue = args[at - 1]?.startsWith('-') && !KNOWN.some((names) => names.test(nameOf(first)));
  const own = /\s/.test(first) ? scripts([first]) : running([first, ...rest]);
  return mayBeValue ? [...own, ...running([program, ...rest])] : own;
}

function plainNeeds(program: string, args: string[]): Need[] {
  const has = (pattern: RegExp): boolean => args.some((word) => pattern.test(word));
  const needs: Need[] = [];
  if (READERS.test(program)) needs.push('read');
  else if (!INERT.test(program)) needs.push('change');
  if (WRITERS.test(program) || writesByFlag(program, args)) needs.push(...WRITES);
  if (NETWORK.test(program) || (PACKAGERS.test(program) && has(/^(?:install|i|ci|add|get|update|upgrade|publish)$/)))
    needs.push('network');
  if (BROWSERS.test(program)) needs.push('browser');
  if (program === 'printenv') needs.push('secrets');
  // Each of these has a little language, in which it can write or run programs.
  const script = args.find((word) => !word.startsWith('-')) ?? '';
  if (program === 'sed' && (has(/^-[a-z]*[ef]|^--(?:exp|file)/) || !onlyPrints(script))) needs.push('change');
  if (program === 'awk' && has(/system|getline|print[^;}]{0,500}[>|]|^-[fi]/)) needs.push('change');
  if (program === 'rg' && has(/^--pre(?:=|$)/)) needs.push('change');
  return needs;
}

function writesByFlag(program: string, args: string[]): boolean {
  if (program === 'uniq') return args.filter((word) => !/^-|^\d+$/.test(word)).length > 1;
  const flags = new Map([
    ['sed', /^-[a-zA-Z]*i|^--in-place/],
    ['perl', /^-[pnl0]*i/],
    ['sort', /^-[a-z]*o|^--output/],
    ['tree', /^-o/],
    ['find', /^-(?:delete|fprint|fls)/],
  ]);
  return args.some((word) => flags.get(program)?.test(word));
}

/** Such as `1,20p`, `/a/,/b/p` and `s/a/b/g`. */
function onlyPrints(script: string): boolean {
  const bare = script.replace(/s([/|#])(?:\\.|(?!\1)[^\\])*\1(?:\\.|(?!\1)[^\\])*\1|\/(?:\\.|[^\\/])*\//g, '');
  return /^[\d\s,;$+~!{}=dgpqI]*$/.test(bare);
}

function relayNeeds(args: string[]): Need[] {
  const line = args
    .filter((word, index) => !word.startsWith('-') && !/^--(?:project|session)$/.test(args[index - 1] ?? ''))
    .join(' ');
  if (AS_THE_USER.test(line) && !args.includes('--help')) return ['user'];
  const commits = /^baton close/.test(line) && !args.includes('--dry-run');
  if (commits || args.includes('--new-worktree')) return COMMITS;
  return RELAY_LOOKS.test(line) ? [] : ['change'];
}

function commandsAfter(args: string[], flag: RegExp): string[][] {
  return args.flatMap((word, index) => (flag.test(word) ? [args.slice(index + 1, index + 50)] : []));
}

function nameOf(path: string): string {
  return (path.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(?:exe|cmd)$/, '');
}
