import { asFields, asList, asText } from '../../system/json';
import type { Setup } from '../agent';
import type { Line, Live } from '../live';
import { ask } from '../programs';
import { modelFlag } from '../terminal-target';
import { providerFlags } from './provider';
import { askAppServer } from './questions';
import type { AppServer } from './app-server';
import { QUEUE_MS, queueMessage } from './home';
import { FOLDER_VARIABLES } from './installer';

export const codexLive: Live = {
  replyTool: 'send_to_claude',
  async launch(setup, { program, mcp, extras, socket }) {
    const { output: help } = await ask(setup.host, program, setup.host.home, '--help');
    const isServed = socket !== undefined && help.includes('unix://PATH');
    const args = isServed ? [...mcp.args, `--socket=${socket}`] : mcp.args;
    const tools = Object.entries({ ...mcp, args, env_vars: FOLDER_VARIABLES }).map(
      ([key, value]) => `--config=mcp_servers.relay.${key}=${JSON.stringify(value)}`,
    );
    const own = [...modelFlag(setup), ...providerFlags(setup)];
    if (!isServed)
      return { args: [...(help.includes('--no-daemon') ? ['--no-daemon'] : []), ...own, ...tools, ...extras] };
    return {
      args: [`--remote=unix://${socket}`, ...own],
      server: ['app-server', `--listen=unix://${socket}`, ...providerFlags(setup), ...tools, ...extras],
    };
  },
  connect: (setup, socket) => (socket ? servedLine(socket) : queueLine(setup)),
  withdraw: (setup, threadId, mark) =>
    askAppServer(setup, async (request) => {
      for (const { id, input } of asList((await request('thread/queue/list', { threadId })).data).map(asFields))
        if (asText(asFields(asList(input)[0]).text)?.startsWith(mark))
          await request('thread/queue/delete', { threadId, queuedSubmissionId: id });
    }),
  isShown: ({ type }) => type === 'response_item',
};

function queueLine(setup: Setup): Line {
  return {
    // It travels as an argument, and Windows allows 32,767 characters a line.
    maxBytes: 15_000,
    lagMs: QUEUE_MS,
    steers: false,
    look: (session) => Promise.resolve(session ? { session } : undefined),
    push: (session, text) => queueMessage(setup, session, text),
  };
}

function servedLine(socket: string): Line {
  let opening: Promise<AppServer> | undefined;
  const close = (): void => {
    void opening?.then((server) => server.close()).catch(() => undefined);
    opening = undefined;
  };
  const request: AppServer['request'] = async (method, params) => {
    try {
      opening ??= import('./app-server').then(({ openAppServer }) => openAppServer(socket));
      return await (await opening).request(method, params);
    } catch (error) {
      close();
      throw error;
    }
  };
  return {
    steers: true,
    /** A thread stays loaded after /new, so the one on the screen is taken to be the one last used. */
    async look() {
      const ids = asList((await request('thread/loaded/list', {})).data);
      const read = await Promise.all(ids.map((threadId) => request('thread/read', { threadId })));
      const [thread] = read
        .map(({ thread }) => asFields(thread))
        .filter(({ ephemeral, parentThreadId }) => !ephemeral && !parentThreadId)
        .sort((a, b) => Number(b.recencyAt ?? b.updatedAt) - Number(a.recencyAt ?? a.updatedAt));
      const session = asText(thread?.id);
      return session ? { session, busy: asFields(thread?.status).type === 'active' } : undefined;
    },
    // During a turn this steers it.
    push: (threadId, text) =>
      request('turn/start', { threadId, input: [{ type: 'text', text }] }).then(
        () => true,
        () => false,
      ),
    close,
  };
}
