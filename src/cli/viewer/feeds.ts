import { basename } from 'node:path';
import { findRoot } from '../../core/baton/root';
import { captureNewest } from '../../core/brief/capture';
import { openContext, type Context } from '../../core/brief/context';
import { readStats } from '../../core/handoff/stats';
import { tripProgress } from '../../core/handoff/trip/progress';
import { watchLedger } from '../../core/ledger/watch';
import { ledgerOf, type Place } from '../../core/team/place';
import type { Failure, FolderView } from '../../protocol/dashboard';
import type { ViewName, ViewStates } from '../../protocol/messages';
import { batonReading } from '../../views/baton';
import { failureOf } from '../../views/failure';
import { follow } from '../../views/follow';
import { holderView } from '../../views/holder';
import { sessionView } from '../../views/session';
import { historyOf, statsView } from '../../views/stats';
import { teamReading } from '../../views/team/overview';

/** Gives `onState` a view's state, now and at each change. Gives a function that stops it. */
type Feed<State> = (place: () => Place, onState: (state: State) => void) => () => void;

export const FEEDS: { [Name in ViewName]: Feed<ViewStates[Name]> } = {
  team: feed(
    async (place) => ({ trusted: true, reading: await teamReading(() => place) }),
    (failure) => ({ trusted: true, reading: { kind: 'failed', failure } }),
  ),
  session: feed(
    async (place) => {
      const context = await look(place);
      const state = {
        context,
        capture: await captureNewest(context),
        trip: await tripProgress(context),
        selected: false,
      };
      return dashboard({
        dir: place.project.dir,
        name: basename(place.project.dir),
        session: sessionView(state),
        holder: holderView(state),
      });
    },
    (error) => dashboard({ dir: '', name: '', error }),
  ),
  baton: feed(
    async (place) => {
      const root = findRoot(place.project.dir);
      const reading = root && (await batonReading((dir) => look(place, dir), root, [place.project.dir]));
      return { trusted: false, reading: reading || { kind: 'no-baton' } };
    },
    (failure) => ({ trusted: false, reading: { kind: 'failed', failure } }),
  ),
  stats: feed<ViewStates['stats']>(
    async ({ host, project }) => ({ stats: statsView(await readStats(host), historyOf(host, project.dir)) }),
    (error) => ({ error }),
  ),
};

/** The ledger's watch also fires every few seconds, which is how other files' changes are seen. */
function feed<State>(read: (place: Place) => Promise<State>, failed: (failure: Failure) => State): Feed<State> {
  return (place, onState) =>
    follow(
      (onChange) => watchLedger(ledgerOf(place()), onChange),
      () =>
        Promise.resolve()
          .then(place)
          .then(read)
          .catch((error: unknown) => failed(failureOf(error))),
      onState,
    ).stop;
}

/** Untrusted, so that looking starts no program and changes no file of the project. */
function look({ host, project }: Place, dir = project.dir): Promise<Context> {
  return openContext(host, dir, { trusted: false });
}

function dashboard(folder: Omit<FolderView, 'loading' | 'automatic'>): ViewStates['session'] {
  return { trusted: false, folderCount: 1, quotas: [], folder: { ...folder, loading: false, automatic: [] } };
}
