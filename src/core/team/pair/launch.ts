import type { Launcher, Program, Running } from '../../agents/agent';
import { builtInAgent, labelOf } from '../../agents/registry';
import { shimCommand } from '../../agents/set-up/shim-command';
import { setupFor } from '../../handoff/roster';
import { RelayError } from '../../system/errors';
import { writePrivateFile } from '../../system/files';
import { alone } from '../../system/presence';
import { refreshShim } from '../../system/shim';
import { teamOf, type Place, type TeamContext } from '../place';
import { isActive, setAttached } from '../rules/activation';
import { requireOwnTree } from '../sessions/named-sessions';
import { stopJobs } from '../workers/stop';
import { PAIR, pairAmong } from './agents';
import { endLaunched, noteLaunch, projectIds, readLaunched, type Launched } from './launched';
import { socketFor, startersFolder, startServer, type Server } from './server';

export interface Seat {
  agent: string;
  label: string;
  /** Absent when Relay has already started it. */
  program?: Program;
  /** What runs out of sight behind its terminal, so that it can be steered. */
  server?: Server;
  /** Texts by path, which the launch needs written. */
  files?: Record<string, string>;
}

export interface PairRequest {
  /** `open` is called once an agent, left to right. */
  launcher: Launcher;
  /** Default: both. */
  agents?: readonly string[];
}

/** Starts and writes nothing. Throws if an agent is not installed. */
export async function planPair(context: TeamContext, agents = PAIR): Promise<Seat[]> {
  if (!context.trusted) throw new RelayError('untrusted', 'Relay launches no agent until you trust this folder.');
  requireOwnTree(context);
  const launched = await readLaunched(context);
  return Promise.all(
    pairAmong(agents)
      .sort()
      .map(async (agent) => {
        const isOpen = launched.some((each) => each.agent === agent && each.part === 'terminal');
        return { agent, label: labelOf(agent), ...(isOpen ? {} : await wire(context, agent)) };
      }),
  );
}

/** `running` is absent for an agent that was already open. */
export function startPair(
  context: TeamContext,
  { launcher, agents }: PairRequest,
): Promise<(Seat & { running?: Running })[]> {
  return alone(startersFolder(context), async () => {
    if (!launcher.open) throw new RelayError('launch-failed', 'The pair needs a terminal.');
    const seats: (Seat & { running?: Running })[] = await planPair(context, agents);
    refreshShim(context.host);
    for (const { agent, server, files = {} } of seats) {
      if (!isActive(context, agent)) setAttached(context, true, { agent });
      for (const [file, text] of Object.entries(files)) writePrivateFile(file, text);
      if (server) await startServer(context, agent, server);
    }
    for (const seat of seats) {
      if (!seat.program) continue;
      const { pid } = (seat.running = await launcher.open(seat.program));
      if (pid) await noteLaunch(context, { agent: seat.agent, part: 'terminal', pid });
    }
    return seats;
  });
}

export type Stopped = Launched | { team: string; agent: string; part: 'worker'; job: string };

/**
 * Ends what Relay started for this named session, or with `all` for every project, and gives what it ended. With
 * `agents`, only those of the pair, and no worker.
 */
export async function stopTeam(
  place: Place,
  { agents, all = false }: { agents?: readonly string[]; all?: boolean } = {},
): Promise<Stopped[]> {
  const chosen = pairAmong(agents ?? PAIR);
  // First, while the agents that asked for them can still record their end.
  const workers = agents ? [] : await stopWorkers(place, all);
  const launched = (await readLaunched(place, all)).filter(({ agent }) => chosen.includes(agent));
  return [...(await endLaunched(launched)), ...workers];
}

async function stopWorkers(place: Place, all: boolean): Promise<Stopped[]> {
  const stopIn = (id: string): ReturnType<typeof stopJobs> =>
    stopJobs({ ...place, project: { ...place.project, id } }, ({ team }) => all || team === teamOf(place));
  const jobs = await Promise.all(projectIds(place, all).map(stopIn));
  return jobs.flat().map(({ team, agent, id }) => ({ team, agent, part: 'worker', job: id }));
}

async function wire(context: TeamContext, id: string): Promise<Pick<Seat, 'program' | 'server' | 'files'>> {
  const agent = builtInAgent(id);
  const setup = agent && setupFor(context, agent);
  const program = setup && (await agent.targets[0]?.program?.(setup));
  if (!program || !agent.live) throw new RelayError('unknown-agent', `${labelOf(id)} cannot be started.`);
  const session = context.team === undefined ? [] : [`--session=${teamOf(context)}`];
  const mcp = shimCommand(context.host, ['mcp', '--agent', id, '--pair', ...session]);
  const socket = socketFor(context, id);
  const { args: extras = [], files } = (await agent.integration?.installer())?.forOneLaunch?.(setup) ?? {};
  const { args, server } = await (await agent.live()).launch(setup, { program, mcp, extras, socket });
  const withArgs = (more: string[]): Program => ({ ...program, args: [...program.args, ...more] });
  return { program: withArgs(args), server: server && socket ? { ...withArgs(server), socket } : undefined, files };
}
