import { randomId } from '../system/ids';
import type { TeamEntry } from './team-entries';

/** The ledger's stored format. Entries are small and redacted, and times in them are ISO strings. */
export const LEDGER_VERSION = 1;

export type Entry = HandoffEntry | AttemptEntry | LimitEntry | HeldEntry | ReturnEntry | TeamEntry;

export const ENTRY_TYPES = [
  ...(['handoff', 'attempt', 'limit', 'held', 'return'] as const),
  ...(['message', 'task', 'note', 'receipt', 'prompted', 'artifact', 'job', 'proposal', 'decision'] as const),
] satisfies Entry['type'][];

export function isTeamEntry(entry: Entry): entry is TeamEntry {
  return 'team' in entry;
}

export interface HandoffEntry {
  type: 'handoff';
  at: string;
  id: string;
  /** The working tree, since a repository's worktrees share one ledger. */
  root: string;
  /** `point` is the same for two handoffs if the session did no work between them. */
  source?: { agent: string; session: string; point: string; limit?: string; resetsAt?: string };
  task: string;
  tokens: number;
  template: string;
  trigger: 'manual' | 'automatic' | 'replay';
  redactions: number;
}

/** Written just before the launch, after it, and at the outcome. The newest with an id stands. */
export interface AttemptEntry extends Step {
  type: 'attempt';
  id: string;
}

export interface LimitEntry {
  type: 'limit';
  at: string;
  key: string;
  agent: string;
  session: string;
  kind: string;
  action: 'notice' | 'handoff';
}

/** A session's own continuation was blocked, so it no longer wakes by itself. */
export interface HeldEntry {
  type: 'held';
  at: string;
  /** The first handoff of the trip. */
  trip: string;
}

/** A note to the session that a trip began in. Written again once it has `arrived`. Its id names a checkpoint. */
export interface ReturnEntry {
  type: 'return';
  at: string;
  id: string;
  trip: string;
  /** The last turn of each session that the note covers. */
  told: Record<string, number>;
  /** False for a note of the work so far, which leaves the hold where it is. */
  final: boolean;
  arrived: boolean;
}

export type StepState =
  'skipped' | 'starting' | 'launched' | 'waiting' | 'picked-up' | 'unconfirmed' | 'advised' | 'failed' | 'cancelled';

/** One agent's place in a chain. */
export interface Step {
  agent: string;
  label: string;
  state: StepState;
  reason?: string;
  at: string;
  /** From launch to outcome. */
  ms?: number;
  /** Absent where no API bills the handoff. */
  cost?: Cost;
  /** The session in which it picked the work up. */
  session?: string;
  /** It was launched or was about to be, and can edit. */
  holds?: boolean;
  pid?: number;
}

export interface Cost {
  inputTokens: number;
  outputTokens?: number;
  /** Null when the model's price is not known. */
  usd: number | null;
}

export function tookOver({ state }: Pick<Step, 'state'>): boolean {
  return state === 'picked-up' || state === 'unconfirmed' || state === 'advised';
}

const HANDOFF_ID_LENGTH = 10;

export function newHandoffId(): string {
  return randomId().slice(0, HANDOFF_ID_LENGTH);
}

export function attemptId(handoff: string, index: number): string {
  return `${handoff}${index}`;
}

export function handoffOfAttempt(attempt: string): string {
  return attempt.slice(0, HANDOFF_ID_LENGTH);
}
