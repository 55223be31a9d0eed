import type { Action } from '../../src/protocol/messages';
import type { Host } from '../host.svelte';

/** The actions that only show something, and the route that gives it as plain text. */
const TEXTS: Partial<Record<Action, string>> = { 'team.open': 'entry', 'team.showPatch': 'patch' };

/** Tells, by `open` and `error`, whether the server can be reached. */
export const connection = new EventTarget();

export function browserHost(): Host {
  const view = document.body.dataset.view ?? '';
  return {
    listen(onState) {
      let events: EventSource | undefined;
      // A browser allows six connections to one server, so a hidden tab gives its own up.
      const reconnect = (): void => {
        events?.close();
        if (document.hidden) return;
        events = new EventSource(`events/${view}`);
        events.onmessage = ({ data }: MessageEvent<string>) => onState(JSON.parse(data));
        events.onopen = events.onerror = ({ type }: Event) => connection.dispatchEvent(new Event(type));
      };
      document.addEventListener('visibilitychange', reconnect);
      reconnect();
    },
    send(action, id = '') {
      const route = TEXTS[action];
      if (route) window.open(`${route}?${new URLSearchParams({ id })}`, '_blank', 'noopener');
    },
    ask: (question, query) => request(`${question}?${new URLSearchParams(query)}`),
    load: () => JSON.parse(sessionStorage.getItem(view) ?? '{}') as Record<string, unknown>,
    save: (kept) => sessionStorage.setItem(view, JSON.stringify(kept)),
  };
}

export async function request<Answer>(path: string, options?: RequestInit): Promise<Answer> {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Answer;
}
