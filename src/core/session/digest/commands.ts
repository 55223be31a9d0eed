import { posix } from 'node:path';
import { fingerprint } from '../../system/ids';
import { splitCommand, type Step } from './shell';

/** What a shell line does, as far as a brief cares. Keys are fingerprints, since a command can hold a secret. */
export interface CommandFacts {
  /** A check is a test, build or lint. A look only reads, so its exit code says nothing about the work. */
  role: 'check' | 'look' | 'other';
  /** The steps' own keys, joined. */
  key: string;
  /** For each step that matters: its own key, then the keys of wider runs that include it. */
  steps: string[][];
  exitHidden: boolean;
  undoes: boolean;
  tests: boolean;
}

export interface Command {
  facts: CommandFacts;
  /** Files that it plainly writes. Git finds the rest. */
  writes: string[];
}

const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

const PREFIXES = wordSet(
  'sudo time env cross-env nice timeout command exec npx bunx pnpx uvx do then else if ! { xvfb-run',
);
const RUNNERS = /^(?:(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|pnpm|npm|yarn) exec|python[\d.]* -m)$/;
const PACKAGE_MANAGERS = wordSet('npm pnpm yarn bun');
const LOOKS = wordSet(
  `cd pushd popd echo printf export source . set unset sleep true false wait for done fi } while ls cat grep egrep rg ag find
  fd head tail wc which type whereis test [ [[ diff cmp stat file pwd tree awk jq sort uniq cut nl less du df ps pgrep
  pkill kill lsof date printenv realpath readlink basename dirname od xxd seq`,
);
const GIT_LOOKS = wordSet(
  'status diff log show grep rev-parse ls-files branch blame remote check-ignore describe reflog',
);
const NEVER_CHECKS = wordSet(
  'git gh mkdir rm rmdir cp mv ln touch chmod sed curl wget tar unzip tee pip pip3 brew apt apt-get',
);
const TEST_WORD =
  /(?:^|[/:_.-])(?:tests?|specs?|e2e)(?:$|[:_.-])|^(?:pytest|jest|vitest|mocha|rspec|phpunit|unittest|ctest|tox|nextest)$/;
const CHECK_WORD =
  /(?:^|[/:_.-])(?:lint|check|typecheck|build|compile|verify|validate|smoke|vet|clippy|precommit)(?:$|[:_.-])|^(?:tsc|eslint|biome|mypy|pyright|ruff|flake8|pylint|rubocop|shellcheck|make|mvn|mvnw|gradle|gradlew|pre-commit|gcc|g\+\+|clang|javac|rustc|xcodebuild)$/;
/** Flags that change what a run prints, and not what it checks. */
const COSMETIC =
  /^(?:--|-[vqxs]+|--(?:verbose|quiet|silent|run|(?:no-)?colou?r|no-header|pretty)(?:=.*)?|--(?:tb|reporter)=.*|-count=1|\.|\.\/\.\.\.)$/;
/** Variables that change what a run prints or where it finds its tools. Any other may choose what is checked. */
const PLUMBING =
  /^(?:CI|TERM|COLUMNS|DEBUG|VERBOSE|HOME|TMPDIR|NODE_OPTIONS|NODE_NO_WARNINGS|RUST_BACKTRACE|PYTHON[A-Z]+|\w*(?:PATH|COLOU?R|CACHE|CACHE_DIR|_LOG|LOG_LEVEL|TIMEOUT|_PROXY))=/i;

const NAME_FILTER = /^(?:-run|-[kt]|--(?:grep|filter|testNamePattern|test-name-pattern|tests))(?:=|$)/;

const MAX_REMEMBERED = 4000;
const MAX_REMEMBERED_LENGTH = 300;
const remembered = new Map<string, Command & { startDir: string }>();

/** Agents run the same few commands again and again. The result is shared, so it must not be changed. */
export function describeCommand(command: string, startDir = ''): Command {
  if (command.length > MAX_REMEMBERED_LENGTH) return describe(command, startDir);
  let known = remembered.get(command);
  if (known?.startDir !== startDir) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(command, (known = { ...describe(command, startDir), startDir }));
  }
  return known;
}

function describe(command: string, startDir: string): Command {
  const checks: string[][] = [];
  const others: string[][] = [];
  const writes: string[] = [];
  const exported: string[] = [];
  let dir = startDir;
  let exitHidden = false;
  let undoes = false;
  let tests = false;
  for (const step of splitCommand(command)) {
    const { before, words } = aroundProgram(step.words);
    const [program = '', first = ''] = words;
    if (program === 'cd') dir = resolveIn(dir, first);
    if (program === 'export') exported.push(...words);
    writes.push(...writtenBy(words, step).map((path) => resolveIn(dir, path)));
    undoes ||= undoesWork(words);
    if (onlyLooks(words)) continue;
    const check = checkOf(words, dir, variantIn([...exported, ...before]));
    if (check) exitHidden ||= step.exitHidden;
    if (check?.isTest) tests = true;
    if (check) checks.push(check.keys);
    else others.push([fingerprint(familyOf(words))]);
  }
  const role = checks.length > 0 ? 'check' : others.length > 0 ? 'other' : 'look';
  const steps = (checks.length > 0 ? checks : others).slice(0, 8);
  const key = steps.map(([own]) => own).join(' ');
  return { facts: { role, key, steps, exitHidden, undoes, tests }, writes };
}

function aroundProgram(all: string[]): { before: string[]; words: string[] } {
  const start = all.findIndex((word) => !PREFIXES.has(word) && !/^\w+=|^-|^\d+[smh]?$/.test(word));
  let words = start < 0 ? [] : all.slice(start);
  if (RUNNERS.test(words.slice(0, 2).join(' '))) words = words.slice(2);
  const [program = '', ...rest] = words;
  const name = /(?:^|\/)\.?bin\/|^\.\/\w+w$/.test(program) ? posix.basename(program) : program;
  const args = PACKAGE_MANAGERS.has(name) && rest[0] === 'run' ? rest.slice(1) : rest;
  return { before: all.slice(0, start), words: [name, ...args] };
}

/** The variables that a check runs with, in any order. The last value of each counts. */
function variantIn(words: string[]): string {
  const settings = words.filter((word) => /^\w+=/.test(word) && !PLUMBING.test(word));
  return [...new Map(settings.map((word) => [word.split('=')[0], word])).values()].sort().join(' ');
}

/** The word after git's own options, of which -C and -c take a value. */
function gitCommandIn(words: string[]): string {
  return words.find((word, at) => at > 0 && !word.startsWith('-') && !/^-[cC]$/.test(words[at - 1] ?? '')) ?? '';
}

function undoesWork(words: string[]): boolean {
  const command = words[0] === 'git' ? gitCommandIn(words) : '';
  const has = (...flags: string[]): boolean => flags.some((flag) => words.includes(flag));
  // Unstaging leaves the files as they are.
  if (command === 'restore') return !has('--staged', '-S') || has('--worktree', '-W');
  return command === 'revert' || (command === 'checkout' && has('--', '.')) || (command === 'reset' && has('--hard'));
}

function onlyLooks(words: string[]): boolean {
  const [program = ''] = words;
  if (program === 'sed') return !editsInPlace(words);
  if (program === 'git') return GIT_LOOKS.has(gitCommandIn(words));
  return program === '' || LOOKS.has(program) || words.includes('--version') || words.includes('--help');
}

/**
 * A check is known by its folder, variables and arguments. `npm test` includes `npm test -- orders`, so it can clear
 * its failure.
 */
function checkOf(all: string[], dir: string, variant: string): { keys: string[]; isTest: boolean } | undefined {
  if (NEVER_CHECKS.has(all[0] ?? '') || /^(?:install|add|i|remove|-[ce])$/.test(all[1] ?? '')) return undefined;
  const words = all.filter((word) => !COSMETIC.test(word)).map((word) => word.replace(/^\.\/|\/$/g, ''));
  const opening = words.slice(0, 4).map((word) => (/\s/.test(word) ? '' : word));
  const testAt = opening.findIndex((word) => TEST_WORD.test(word));
  if (testAt < 0 && !opening.some((word) => CHECK_WORD.test(word))) return undefined;
  const keyOf = (step: string[], place = dir): string => fingerprint([place, variant, ...step].join('\0'));
  if (testAt < 0) return { keys: [keyOf(words)], isTest: false };
  const filterAt = words.findIndex((word, index) => index > testAt && NAME_FILTER.test(word));
  const unfiltered = filterAt < 0 ? words : words.toSpliced(filterAt, words[filterAt]?.includes('=') ? 1 : 2);
  // A test that is picked by name is the same test from any folder, through any runner.
  const name = words[filterAt]?.split('=')[1] ?? words[filterAt + 1] ?? '';
  const keys = filterAt < 0 ? [keyOf(words)] : [keyOf([name], ''), keyOf(unfiltered)];
  for (let length = testAt + 1; length < unfiltered.length && keys.length < 6; length++)
    keys.push(keyOf(unfiltered.slice(0, length)));
  return { keys, isTest: true };
}

/** Other commands are retried with other arguments, so `git push -u origin x` clears a failed `git push`. */
function familyOf([program = '', ...rest]: string[]): string {
  const firstFlag = rest.findIndex((word) => word.startsWith('-') || /\s/.test(word));
  const depth = program === 'git' ? 1 : NEVER_CHECKS.has(program) && program !== 'gh' ? 0 : 2;
  const words = rest.slice(0, firstFlag < 0 ? depth : Math.min(depth, firstFlag));
  const address = rest.find((word) => /^https?:/.test(word))?.replace(/\?.*/, '');
  // A package is the same at any version.
  return [program, ...words.map((word) => word.replace(/(?<=.)@.*/, '')), address].join(' ');
}

function editsInPlace(words: string[]): boolean {
  return words.some((word) => /^-[a-zA-Z]*i|^--in-place/.test(word));
}

function writtenBy(words: string[], { outputs }: Step): string[] {
  const inPlace = words[0] === 'sed' && editsInPlace(words) ? words.slice(-1) : [];
  return [...outputs, ...inPlace].filter((path) => /^[\w./@ -]+$/.test(path) && !/^\/dev\/|\.log$/.test(path));
}

function resolveIn(dir: string, path: string): string {
  return (/^(?:\/|[a-z]:)/i.test(path) ? posix.normalize(path) : posix.join(dir, path)).replace(/(?<=.)\/$/, '');
}
