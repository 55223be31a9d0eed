import { uptime } from 'node:os';
import { ask } from '../../agents/programs';
import { SOURCES } from '../../agents/registry';
import type { Context } from '../../brief/context';
import type { Step } from '../../ledger/entries';
import { candidates, openCandidate } from '../../session/find';
import { foldSession } from '../../session/fold';
import { outlineFold, type Outline } from '../../session/outline';
import type { Session } from '../../session/source';
import { isRunning } from '../../system/processes';
import { catchUp } from './catch-up';
import { readTrips, type Stint, type Trip } from './trips';

/** The agent that was last handed this working tree, until the work comes back. */
export interface Holder extends Stint {
  trip: Trip;
  label: string;
  /** Its process, while that runs. */
  pid?: number;
  /** Its turn has not completed. Waiting for an approval counts. */
  atWork: boolean;
  /** Its last turn ended in a limit or an error, from which it may wake by itself. */
  stopped: boolean;
}

/** With no process to watch, as for the editor's chat, a hold lapses this long after the last sign of work. */
const UNWATCHED_HOLD_MS = 30 * 60_000;
const CLOCK_SLACK_MS = 60_000;
/** A monitor asks at each record that an agent writes, which is too often to start `ps`. */
const VERIFIED_MS = 5000;
let verified: { pid: number; seenAt: string; ms: number } | undefined;

export async function holderOf(context: Context, [trip]: Trip[] = readTrips(context)): Promise<Holder | undefined> {
  const stint = trip?.stints.at(-1);
  if (!trip || !stint || trip.returned) return undefined;
  const { step } = stint;
  await catchUp(context, stint);
  if (!step.holds) return undefined;
  const session = sessionOf(context, step);
  const lastSignMs = Math.max(Date.parse(step.at), session?.modifiedMs ?? 0);
  const alive = step.pid
    ? await stillRuns(context, step.pid, step.at)
    : step.state !== 'failed' && Date.now() - lastSignMs < UNWATCHED_HOLD_MS;
  const outline = alive && session ? (await foldSession(session, outlineFold, context)).state : undefined;
  return {
    ...stint,
    trip,
    label: step.label,
    pid: alive ? step.pid : undefined,
    atWork: alive && (!session || !outline || isInTurn(context, session, outline)),
    stopped: outline?.phase === 'stopped',
  };
}

export function sessionOf(
  context: Context,
  { agent, session }: { agent: Step['agent']; session?: string },
): Session | undefined {
  const sources = session ? SOURCES.filter((source) => source.agent === agent) : [];
  const candidate = candidates(context.host, sources).find(({ id }) => id === session);
  return candidate && openCandidate(candidate);
}

function isInTurn({ host }: Context, session: Session, { phase, turnIsOpen }: Outline): boolean {
  if (phase === 'stopped') return false;
  if (session.source.activity?.(host, session) === 'busy') return true;
  return phase !== 'interrupted' && (turnIsOpen ?? phase !== 'answered');
}

/** Process ids are used again, so one that started after `seenAt` is another program's. */
async function stillRuns({ host }: Context, pid: number, seenAt: string): Promise<boolean> {
  const leastAgeMs = Date.now() - Date.parse(seenAt) - CLOCK_SLACK_MS;
  if (!isRunning(pid) || uptime() * 1000 < leastAgeMs) return false;
  if (verified?.pid === pid && verified.seenAt === seenAt && Date.now() - verified.ms < VERIFIED_MS) return true;
  const { output } = await ask(
    host,
    { file: 'ps', args: ['-o', 'stat=', '-o', 'etime=', '-p', String(pid)] },
    host.home,
  );
  const [, state, days = 0, hours = 0, minutes, seconds] =
    /^\s*(\S+)\s+(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+)\s*$/.exec(output) ?? [];
  const ageMs = (((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
  // Without `ps`, as on Windows, the id is all there is to go by.
  const runs = state === undefined || (!state.startsWith('Z') && ageMs >= leastAgeMs);
  verified = runs ? { pid, seenAt, ms: Date.now() } : undefined;
  return runs;
}
