import { resolve } from 'node:path';
import type { BatonReading, CheckProblem } from '../../protocol/baton';
import type { Problem } from '../ui/problems';
import type { FoundBaton } from './calls';

export function problemsOf({ root, reading }: FoundBaton): Problem[] {
  return problemsIn(reading).map(({ file, line, message, severity, rule }) => ({
    file: resolve(root, file),
    line,
    message,
    severity: severity === 'error' ? 'Error' : 'Warning',
    source: 'Relay',
    code: rule,
  }));
}

export function problemsIn(reading: BatonReading): CheckProblem[] {
  if (reading.kind === 'ready') return reading.baton.problems;
  if (reading.kind !== 'broken') return [];
  const { file, line, reason } = reading.fault;
  return [{ rule: 'unreadable', severity: 'error', file, line, message: `Relay cannot use this file: ${reason}.` }];
}
