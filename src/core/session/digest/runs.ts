import type { Outcome, ResultEvent } from '../events';
import { draft, type Passage } from '../passage';
import type { CommandFacts } from './commands';
import { errorLines, showsFailure } from './error-lines';
import type { Call } from './work';

/** How each command last ended. */
export interface Runs {
  failures: Failure[];
  /** Checks whose newest run passed. */
  passes: Run[];
  /** The turn of the last command that was neither a check nor a look, and so may have changed any file. */
  lastDeed?: number;
}

export interface Run {
  key: string;
  turn: number;
  at?: string;
  command: Passage;
  tests?: boolean;
}

export interface Failure extends Run {
  output: Passage;
  check: boolean;
  /** The steps that have not passed since. Which step of a chain failed is unknown, so each must. */
  unproven: string[][];
  /** Kept after it is cleared, since a rewind can undo the run that cleared it. */
  cleared?: { turn: number; unproven: string[][] };
  commandsSince: number;
  requestsSince: number;
}

const MAX_FAILURES = 16;
const MAX_PASSES = 6;
const MAX_ERROR_CHARACTERS = 2400;

/** Returns the outcome as the output shows it, which a pipe can make differ from the exit code. */
export function addRun(
  runs: Runs,
  { turn, at, subject: command }: Call,
  facts: CommandFacts,
  result: ResultEvent,
): Outcome {
  if (facts.role === 'look') return result.outcome;
  if (facts.role === 'other' && result.outcome !== 'rejected') runs.lastDeed = turn;
  const outcome = trueOutcome(facts, result);
  const { key, tests } = facts;
  for (const failure of runs.failures) failure.commandsSince++;
  if (outcome !== 'ok' && outcome !== 'failed') return outcome;

  runs.passes = runs.passes.filter((pass) => pass.key !== key);
  if (outcome === 'ok') {
    for (const failure of runs.failures) prove(failure, key, turn);
    if (facts.role === 'check') runs.passes = [...runs.passes.slice(1 - MAX_PASSES), { key, turn, at, command, tests }];
    return outcome;
  }
  runs.failures = runs.failures.filter((failure) => failure.key !== key);
  if (runs.failures.length >= MAX_FAILURES) {
    runs.failures.splice(
      Math.max(
        0,
        runs.failures.findIndex((failure) => !isOpen(failure)),
      ),
      1,
    );
  }
  runs.failures.push({
    key,
    turn,
    at,
    command,
    tests,
    output: draft(
      () => result.output(),
      (output) => errorLines(output, MAX_ERROR_CHARACTERS),
    ),
    check: facts.role === 'check',
    unproven: facts.steps,
    cleared: undefined,
    commandsSince: 0,
    requestsSince: 0,
  });
  return outcome;
}

/** A check stays open until it passes. A one-off command is rarely run again, so it lapses once work has moved on. */
export function isOpen({ cleared, check, commandsSince, requestsSince }: Failure): boolean {
  return !cleared && (check || commandsSince < (requestsSince > 0 ? 4 : 12));
}

export function rewindRuns(runs: Runs, to: number): void {
  runs.passes = runs.passes.filter(({ turn }) => turn < to);
  runs.failures = runs.failures.filter(({ turn }) => turn < to);
  for (const failure of runs.failures) {
    if (failure.cleared && failure.cleared.turn >= to)
      Object.assign(failure, { unproven: failure.cleared.unproven, cleared: undefined });
  }
}

function trueOutcome({ exitHidden }: CommandFacts, result: ResultEvent): Outcome {
  if (!exitHidden || (result.outcome !== 'ok' && result.outcome !== 'failed')) return result.outcome;
  const output = result.output();
  if (showsFailure(output)) return 'failed';
  // `npm test | grep FAIL` exits 1 when nothing failed.
  return result.outcome === 'failed' && /^(?:Exit code \d+)?\s*$/.test(output) ? 'unknown' : result.outcome;
}

/** `passed` is the key of a run, which holds the own key of each of its steps. */
function prove(failure: Failure, passed: string, turn: number): void {
  if (failure.cleared) return;
  const unproven = failure.unproven.filter((keys) => !keys.some((key) => passed.includes(key)));
  if (unproven.length === 0) failure.cleared = { turn, unproven: failure.unproven };
  failure.unproven = unproven;
}
