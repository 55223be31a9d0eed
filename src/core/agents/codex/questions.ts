import { asFields, parseFields, type Fields } from '../../system/json';
import type { Setup } from '../agent';
import { childEnvironment, locate } from '../programs';

/** One at a time. The result is empty if Codex refuses, or ends. */
type Request = (method: string, params: object) => Promise<Fields>;

const ANSWER_MS = 15_000;

/** Starts an app-server for a few requests about Codex's own state. Undefined without Codex. */
export async function askAppServer<Result>(
  setup: Setup,
  work: (request: Request) => Promise<Result>,
): Promise<Result | undefined> {
  const { host, settings } = setup;
  const codex = await locate(settings.binary ?? 'codex', setup);
  if (!codex) return undefined;
  const { execa } = await import('execa');
  const options = { ...childEnvironment(host), cwd: host.home, reject: false, timeout: ANSWER_MS };
  const server = execa(codex.file, [...codex.args, 'app-server'], options);
  const lines = server[Symbol.asyncIterator]();
  const send = (message: object): void => void server.stdin.write(`${JSON.stringify(message)}\n`);
  let id = 0;
  const request: Request = async (method, params) => {
    send({ id: ++id, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = parseFields(line.value);
      if (message?.id === id) return asFields(message.result);
    }
    return {};
  };
  try {
    await request('initialize', {
      clientInfo: { name: 'relay', version: '1' },
      capabilities: { experimentalApi: true },
    });
    send({ method: 'initialized' });
    return await work(request);
  } finally {
    // It exits at the end of its input, which is why that stays open until now.
    server.stdin.end();
    await lines.return?.();
  }
}
