import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hasCode, messageOf, RelayError } from '../../core/system/errors';
import type { Place } from '../../core/team/place';
import { Access, isForeign, isOwnHost } from './access';
import { reply, routesOf, type Route, type Routes } from './routes';

const ADDRESS = '127.0.0.1';

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

export interface Viewer {
  /** With the token in it. */
  url: string;
  token: string;
  close(): void;
}

/** `place` is asked at each request, since the user can select another named session. */
export async function startViewer(place: () => Place, port: number): Promise<Viewer> {
  const access = new Access();
  const routes = routesOf(place);
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    const serve = async (): Promise<unknown> =>
      await admit(access, routes, request)(response, urlOf(request).searchParams);
    serve().catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else reply(response, hasCode(error, 'usage', 'refused', 'ERR_INVALID_URL') ? 400 : 500, messageOf(error));
    });
  });
  try {
    await once(server.listen(port, ADDRESS), 'listening');
  } catch (error) {
    const fault = hasCode(error, 'EADDRINUSE') ? 'it is in use' : messageOf(error);
    throw new RelayError('refused', `Cannot listen on port ${port}: ${fault}. Name another, or leave --port out.`);
  }
  return {
    url: `http://${ADDRESS}:${(server.address() as AddressInfo).port}/?token=${access.token}`,
    token: access.token,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** The route that answers this request, which may be a refusal. */
function admit(access: Access, routes: Routes, request: IncomingMessage): Route {
  if (!isOwnHost(request)) return refusal(403, `The viewer answers only at ${ADDRESS} and localhost.`);
  if (isForeign(request)) return refusal(403, 'Another site may not use the viewer. Paste its address instead.');
  const { pathname, searchParams } = urlOf(request);
  const { method = '', headers } = request;
  const isEntrance = method === 'GET' && pathname === '/';
  if (!(access.admits(request) || (isEntrance && access.isToken(searchParams.get('token')))))
    return refusal(401, 'Open the whole address that "relay viewer" printed. It changes at each run.');
  if (isEntrance)
    return (response) => response.writeHead(303, { 'Set-Cookie': access.cookie, Location: `${access.base}team` }).end();
  const route = routes.get(
    `${method} ${pathname.startsWith(access.base) ? pathname.slice(access.base.length) : pathname}`,
  );
  if (!route) return refusal(404, 'There is nothing here.');
  return method === 'GET' || headers.origin ? route : refusal(403, "Only the viewer's own page may ask for this.");
}

function refusal(status: number, reason: string): Route {
  return (response) =>
    reply(status === 401 ? response.setHeader('WWW-Authenticate', 'Bearer') : response, status, reason);
}

function urlOf(request: IncomingMessage): URL {
  return new URL(request.url ?? '/', `http://${ADDRESS}`);
}
