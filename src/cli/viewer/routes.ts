import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { findPatch, patchText } from '../../core/team/autonomy/patches';
import { clearLedger } from '../../core/team/board/compaction';
import type { Place } from '../../core/team/place';
import type { Clearing } from '../../protocol/team';
import { entryText } from '../../views/team/entry';
import { timelinePage } from '../../views/team/timeline';
import { FEEDS, look } from './feeds';
import { metricsOf, METRICS_TYPE } from './metrics';

export type Route = (response: ServerResponse, query: URLSearchParams) => unknown;

/** By method and path. A path without a slash is under the pages' folder. */
export type Routes = Map<string, Route>;

const ASSETS = { 'main.js': 'text/javascript', 'style.css': 'text/css', 'codicon.ttf': 'font/ttf' };

/** All that the viewer can do. Only the last of these changes anything. */
export function routesOf(place: () => Place): Routes {
  const { host, project } = place();
  const routes: Routes = new Map();
  for (const [name, type] of Object.entries(ASSETS)) {
    // Read now, since an update of the extension deletes its folder.
    const content = readFileSync(join(dirname(host.cli.script), 'webview', name));
    routes.set(`GET ${name}`, (response) => reply(response, 200, content, type));
  }
  for (const [view, feed] of Object.entries(FEEDS)) {
    routes.set(`GET ${view}`, (response) => reply(response, 200, page(view, basename(project.root)), 'text/html'));
    routes.set(`GET events/${view}`, (response) => {
      const stop = feed(place, (state) => void response.write(`data: ${JSON.stringify(state)}\n\n`));
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).once('close', stop);
    });
  }
  const clear = async (apply: boolean): Promise<Clearing> => clearLedger(place(), apply);
  return routes
    .set('GET /metrics', async (response) => reply(response, 200, await metricsOf(place()), METRICS_TYPE))
    .set('GET timeline', (response, query) => replyJson(response, timelinePage(place(), query.toString())))
    .set('GET entry', (response, query) => reply(response, 200, entryText(place(), query.get('id') ?? '')))
    .set('GET patch', async (response, query) => {
      const context = await look(place());
      reply(response, 200, await patchText(context, findPatch(context.project, query.get('id') ?? undefined)));
    })
    .set('GET history', async (response) => replyJson(response, await clear(false)))
    .set('DELETE history', async (response) => replyJson(response, await clear(true)));
}

export function reply(response: ServerResponse, status: number, body: string | Buffer, type = 'text/plain'): void {
  response.writeHead(status, { 'Content-Type': type.startsWith('text/') ? `${type}; charset=utf-8` : type }).end(body);
}

function replyJson(response: ServerResponse, value: unknown): void {
  reply(response, 200, JSON.stringify(value), 'application/json');
}

function page(view: string, project: string): string {
  const name = project.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html>
<html lang="en" class="viewer">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${name} · Relay</title>
    <link rel="stylesheet" href="style.css">
    <script type="module" src="main.js"></script>
  </head>
  <body data-view="${view}" data-project="${name}"></body>
</html>`;
}
