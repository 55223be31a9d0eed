import type { Agent, Setup, Target } from '../agents/agent';
import { loadPlugins, type Plugins } from '../agents/plugins/load';
import { AGENTS } from '../agents/registry';
import type { Context } from '../brief/context';
import { redact } from '../secrets/finding';
import { candidates } from '../session/find';
import { foldSession } from '../session/fold';
import { outlineFold } from '../session/outline';
import { RelayError } from '../system/errors';
import { readQuotas } from './quota';

/** Who could take the work, in what order, and why not. */

export interface Roster {
  /** The built-in agents, then the plugins, then the front end's own. */
  agents: Agent[];
  broken: Plugins['broken'];
}

export interface Route {
  /** Tried first, even if it is the source or known to be limited. */
  to?: string;
  /** False to try one agent alone. */
  chain?: boolean;
  /** The agents that a consent names. No other is tried. */
  only?: readonly string[];
}

/** A name in a chain. A name in the config may stand for no agent. */
export type Link = { id: string; agent: Agent; named: boolean } | { id: string; agent?: undefined; problem: string };

export type Assessment = { target: Target } | { target?: undefined; reason: string };

export async function loadRoster({ host, extraAgents }: Context): Promise<Roster> {
  const { agents, broken } = await loadPlugins(host);
  return { agents: [...AGENTS, ...agents, ...extraAgents], broken };
}

export async function planChain(context: Context, route: Route, source: string | undefined): Promise<Link[]> {
  const roster = await loadRoster(context);
  const to = route.to?.trim().toLowerCase();
  const first = to === undefined ? undefined : linkFor(roster, to, true);
  if (first && !first.agent) {
    throw new RelayError(
      'unknown-agent',
      `${first.problem} Known agents: ${roster.agents.map(({ id }) => id).join(', ')}.`,
    );
  }
  if (first && route.chain === false) return [first];
  const order = context.config.priority ?? [
    ...AGENTS.map(({ id }) => id),
    // Before the plugins that work, or a chain would end without naming these.
    ...roster.broken.map(({ name }) => name),
    ...roster.agents.map(({ id }) => id),
  ];
  const rest = [...new Set(order)].filter((id) => id !== to && id !== source && (route.only?.includes(id) ?? true));
  const links = rest.map((id) => linkFor(roster, id, false));
  return [...(first ? [first] : []), ...(await roomFirst(context, links))];
}

/** A low agent goes behind the others that can be seen to take the work, but stays ahead of those that only advise. */
async function roomFirst(context: Context, links: Link[]): Promise<Link[]> {
  const quotas = await readQuotas(
    context,
    links.flatMap(({ agent }) => agent ?? []),
  );
  const low = new Set(quotas.filter((quota) => quota.low).map(({ agent }) => agent));
  for (const { id, agent } of links) {
    // One that is limited keeps its place, where the chain skips it and says why.
    if (agent && low.has(id) && (await limitedUntil(context, agent))) low.delete(id);
  }
  const isLow = ({ id }: Link): boolean => low.has(id);
  const takesOver = ({ agent }: Link): boolean =>
    !!agent?.targets.some((target) => !('api' in target) && target.proof !== 'none');
  const contenders = links.slice(0, links.findLastIndex((link) => takesOver(link) && !isLow(link)) + 1);
  return [...contenders.filter((link) => !isLow(link)), ...contenders.filter(isLow), ...links.slice(contenders.length)];
}

export function linkFor({ agents, broken }: Roster, id: string, named: boolean): Link {
  const agent = agents.find((each) => each.id === id);
  if (agent) return { id, agent, named };
  const plugin = broken.find(({ name }) => name.toLowerCase() === id.toLowerCase());
  return {
    id,
    problem: plugin ? `The plugin "${plugin.name}" is broken: ${plugin.reason}` : `There is no agent named "${id}".`,
  };
}

export function setupFor({ host, project, config, apiKeys }: Context, { id }: Agent): Setup {
  const settings = config.agents[id] ?? {};
  return { host, project, settings: { ...settings, api_key: apiKeys[id] ?? settings.api_key } };
}

/** The first of the agent's targets that can be used now. */
export async function assess(context: Context, link: Link, hasTerminal: boolean): Promise<Assessment> {
  if (!link.agent) return { reason: link.problem };
  const { agent, named } = link;
  const setup = setupFor(context, agent);
  const chosen = named || context.config.priority?.includes(agent.id) || Object.values(setup.settings).some(Boolean);
  const reasons: string[] = [];
  for (const target of agent.targets) {
    const reason = await objection(target, setup, { agent, chosen, hasTerminal });
    if (reason === undefined) {
      const until = named ? undefined : await limitedUntil(context, agent);
      if (!until) return { target };
      const time = new Date(until).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
      return { reason: `${agent.label} is limited until ${time}.` };
    }
    reasons.push(reason);
  }
  // A plugin's check can print anything.
  return { reason: (await redact(context.scanner, reasons.join(' '))).text };
}

/** The agent that a chain would launch first. */
export async function firstAvailable(
  context: Context,
  route: Route,
  source: string | undefined,
): Promise<{ agent: Agent; target: Target } | undefined> {
  for (const link of await planChain(context, route, source)) {
    const { target } = await assess(context, link, true);
    if (target && link.agent) return { agent: link.agent, target };
  }
  return undefined;
}

async function objection(
  target: Target,
  setup: Setup,
  { agent, chosen, hasTerminal }: { agent: Agent; chosen: boolean; hasTerminal: boolean },
): Promise<string | undefined> {
  // Before the check, which may call the server.
  if (target.api?.(setup).remote && !chosen) {
    return `${agent.label}'s API is used only once you choose it: name it with --to, or in priority in the config.`;
  }
  if (!chosen && target.isPlaceholder?.()) return `The script of ${agent.label} has not been edited yet.`;
  const availability = await target.check(setup);
  if (!availability.available) return availability.reason;
  return target.interactive && !hasTerminal ? `${agent.label} needs a terminal, and there is none to give.` : undefined;
}

/** A limit belongs to the account, so the agent's newest session in any project shows it. */
async function limitedUntil(context: Context, { source }: Agent): Promise<string | undefined> {
  try {
    const [newest] = source ? candidates(context.host, [source]) : [];
    const { limit } = newest ? (await foldSession(newest, outlineFold, context)).state : {};
    return limit?.resetsAt && !limit.model && new Date(limit.resetsAt) > context.host.now()
      ? limit.resetsAt
      : undefined;
  } catch {
    // An unreadable session is no sign of a limit, and the attempt will show one.
    return undefined;
  }
}
