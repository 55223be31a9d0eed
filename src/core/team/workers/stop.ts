import { setTimeout as sleep } from 'node:timers/promises';
import { labelOf } from '../../agents/registry';
import type { JobEntry } from '../../ledger/team-entries';
import { announce, present, withdraw } from '../../system/presence';
import { projectStatePath } from '../../system/project';
import type { Place } from '../place';
import { readPolicy } from '../rules/policy';
import { readPool } from './pool';

/** A job's own process ends it when asked, since that process may be an editor or an agent's MCP server. */

const POLL_MS = 200;
const PATIENCE_MS = 10_000;

/** Gives those of the chosen jobs that have ended. */
export async function stopJobs(place: Place, isChosen: (job: JobEntry) => boolean): Promise<JobEntry[]> {
  // The queue first, or a freed slot would start the next.
  const queued = await stopEach(place, (job) => job.state === 'queued' && isChosen(job));
  return [...(await stopEach(place, isChosen)), ...queued];
}

async function stopEach(place: Place, isChosen: (job: JobEntry) => boolean): Promise<JobEntry[]> {
  const jobs = readPool(place).jobs.filter(isChosen);
  if (jobs.length === 0) return [];
  const ended = (): JobEntry[] => {
    const live = readPool(place).jobs.map(({ id }) => id);
    return jobs.filter(({ id }) => !live.includes(id));
  };
  const request = announce(requestsFolder(place), jobs.map(({ id }) => id).join(' '));
  for (let waited = 0; waited < PATIENCE_MS && ended().length < jobs.length; waited += POLL_MS) await sleep(POLL_MS);
  withdraw(request);
  return ended();
}

function isToStop(place: Place, id: string): boolean {
  return present(requestsFolder(place)).some(({ role }) => role.split(' ').includes(id));
}

/** A budget is left out, since it only decides which jobs start. */
function whySwitchedOff(place: Place, agent: string): string | undefined {
  try {
    const { workers, worker_kinds: kinds } = readPolicy(place);
    if (!workers) return 'workers were switched off';
    return kinds.some((kind) => kind === agent) ? undefined : `${labelOf(agent)} was switched off as a worker`;
  } catch {
    // A damaged policy refuses new jobs, and switches nothing off.
    return undefined;
  }
}

/** Its signal aborts, with the reason in words, once the job is stopped or switched off, or `signal` aborts. */
export function watchForStop(
  place: Place,
  { id, agent }: Pick<JobEntry, 'id' | 'agent'>,
  signal?: AbortSignal,
): { signal: AbortSignal; close(): void } {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort(whySwitchedOff(place, agent) ?? 'it was cancelled');
  const timer = setInterval(() => {
    if (isToStop(place, id) || whySwitchedOff(place, agent)) stop();
  }, POLL_MS);
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  return {
    signal: stopping.signal,
    close() {
      clearInterval(timer);
      signal?.removeEventListener('abort', stop);
    },
  };
}

function requestsFolder({ host, project }: Place): string {
  return projectStatePath(host, project, 'workers', 'stops');
}
