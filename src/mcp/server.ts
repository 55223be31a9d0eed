import { existsSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import { openAppContext } from '../core/app/context';
import { HUMAN, RELAY } from '../core/ledger/team-entries';
import { RelayError } from '../core/system/errors';
import type { Host } from '../core/system/host';
import { asText, snakeCased, type Fields } from '../core/system/json';
import { openProject } from '../core/system/project';
import { lines } from '../core/system/text';
import { rulesAtStart } from '../core/team/guard/notices';
import { occupy, teamOf, type Place } from '../core/team/place';
import { isInWorker } from '../core/team/workers/inside';
import { endAfterReceipts, withReceipt } from './receipt';
import { seatFor, type Join } from './seat';
import type { Tool } from './tool';
import { TOOLS } from './tools';

export interface Serving {
  host: Host;
  folder: string;
  agent: string;
  /** A named session. Default: the working tree's. */
  team?: string;
  /** The only tools to offer. */
  allowed?: readonly string[];
  /** `relay pair` launched this session, and may own a server of the agent's at `socket`. */
  pair?: boolean;
  socket?: string;
}

/** Arguments that any tool takes without using them: nothing polls or needs acknowledging, and the session is checked. */
const NEEDLESS = ['chat_id', 'poll_interval_ms', 'runtimeSessionId'];

/** Serves until the client closes stdin. */
export function serve(serving: Serving): void {
  // Its entries carry this name, and those of the user and of Relay are trusted.
  if (!/^[a-z\d][\w.-]{0,39}$/.test(serving.agent) || [HUMAN, RELAY].includes(serving.agent))
    throw new RelayError('usage', `"${serving.agent}" cannot name an agent. Give one such as claude or codex.`);
  if (isInWorker(serving.host)) {
    serveStdio(() => new McpServer({ name: 'relay', version }, { capabilities: { tools: {} } }));
    return;
  }
  const tools = toolsFor(serving);
  takeSeat(serving);
  endAfterReceipts();
  const join = seatFor(serving);
  serveStdio(async () => createServer(serving, tools, join, await rulesOf(serving)));
}

function takeSeat({ host, folder, agent, team }: Serving): void {
  try {
    occupy({ host, project: openProject(folder), team }, agent);
  } catch (error) {
    // Recall must work with a read-only home, and each of the team's tools reports its own fault.
    if (team !== undefined) throw error;
  }
}

async function rulesOf({ host, folder, agent, team }: Serving): Promise<string | undefined> {
  return existsSync(folder) ? rulesAtStart({ host, project: openProject(folder), team }, agent) : undefined;
}

function toolsFor({ agent, allowed }: Serving): Tool[] {
  const unknown = allowed?.find((name) => !TOOLS.some((tool) => tool.name === name));
  if (unknown) {
    throw new RelayError(
      'usage',
      `There is no tool "${unknown}". Choose from ${TOOLS.map(({ name }) => name).join(', ')}.`,
    );
  }
  return TOOLS.filter(
    ({ name, agents, except }) =>
      (agents?.includes(agent) ?? !except?.includes(agent)) && (allowed?.includes(name) ?? true),
  );
}

function createServer({ host, folder, agent, team }: Serving, tools: Tool[], join: Join, rules?: string): McpServer {
  // Codex shows its model only the instructions until it looks for a tool, so they name each one.
  const instructions = `Relay carries coding work between agents and sessions. Its tools: ${tools.map(({ name }) => name).join(', ')}.`;
  const server = new McpServer({ name: 'relay', version }, { instructions: lines(instructions, rules) });
  for (const tool of tools) {
    const { name, description, input, readOnly, additive } = tool;
    const annotations = { readOnlyHint: readOnly, destructiveHint: !readOnly && !additive, openWorldHint: false };
    server.registerTool(name, { description, inputSchema: input.loose(), annotations }, async (given, { mcpReq }) => {
      // Codex names its thread in each call, and Claude Code its session in the server's environment.
      const session =
        asText(mcpReq._meta?.threadId) ?? (agent === 'claude' ? host.env.CLAUDE_CODE_SESSION_ID : undefined);
      const context = { ...(await openAppContext(host, folder)), team };
      requireOwnSession(context, given);
      const { signal } = mcpReq;
      // Parsed again, to drop the arguments that it does not list.
      const result = await withReceipt(signal, (afterResult) =>
        tool.run(input.parse(given), { context, agent, session, signal, join, afterResult }),
      );
      const ignored = Object.keys(given).filter((key) => !Object.hasOwn(input.shape, key) && !NEEDLESS.includes(key));
      const texts = [
        typeof result === 'string' ? result : JSON.stringify(snakeCased(result)),
        ...(ignored.length > 0 ? [`${name} ignored what it does not take: ${ignored.join(', ')}.`] : []),
      ];
      return { content: texts.map((text) => ({ type: 'text', text })) };
    });
  }
  return server;
}

function requireOwnSession(place: Place, { runtimeSessionId: asked }: Fields): void {
  if (!asked) return;
  const own = teamOf(place);
  if (asText(asked)?.trim().toLowerCase() === own) return;
  throw new RelayError(
    'refused',
    `You are in the session "${own}", and cannot act in ${JSON.stringify(asked)}. Nothing was done.`,
  );
}
