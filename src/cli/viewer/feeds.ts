import { basename } from 'node:path';
import { findRoot } from '../../core/baton/root';
import { captureNewest } from '../../core/brief/capture';
import { openContext, type Context } from '../../core/brief/context';
import { lastHandoff } from '../../core/handoff/history';
import { readQuotas } from '../../core/handoff/quota';
import { readStats } from '../../core/handoff/stats';
import { tripProgress } from '../../core/handoff/trip/progress';
import { watchLedger } from '../../core/ledger/watch';
import { ledgerOf, type Place } from '../../core/team/place';
import type { Dashboard, Failure, FolderView } from '../../protocol/dashboard';
import type { ViewName, ViewStates } from '../../protocol/messages';
import { batonReading } from '../../views/baton';
import { failureOf } from '../../views/failure';
import { follow } from '../../views/follow';
import { handoffView } from '../../views/handoff';
import { quotaView } from '../../views/quota';
import { sessionView } from '../../views/session';
import { historyOf, statsView } from '../../views/stats';
import { teamReading } from '../../views/team/overview';
import { concernsShown, legViews } from '../../views/trip';

/** Gives `onState` a view's state, now and at each change. Gives a function that stops it. */
type Feed<State> = (place: () => Place, onState: (state: State) => void) => () => void;

export const FEEDS: { [Name in ViewName]: Feed<ViewStates[Name]> } = {
  team: feed(
    async (place) => ({ trusted: true, reading: await teamReading(() => place) }),
    (failure) => ({ trusted: true, reading: { kind: 'failed', failure } }),
  ),
  session: feed(readDashboard, (error) => dashboard({ dir: '', name: '', error })),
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

async function readDashboard(place: Place): Promise<Dashboard> {
  const { dir } = place.project;
  const context = await look(place);
  const [capture, trip] = [await captureNewest(context), await tripProgress(context)];
  const state = { context, capture, trip, lastHandoff: lastHandoff(context), selected: false };
  const legs = trip && concernsShown(state) ? await legViews(context, trip.trip) : undefined;
  return dashboard(
    {
      dir,
      name: basename(dir),
      session: sessionView(state),
      ...handoffView(state),
      trip: legs && { legs, undoable: false, redoable: false },
    },
    (await readQuotas(context)).map(quotaView),
  );
}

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
export function look({ host, project }: Place, dir = project.dir): Promise<Context> {
  return openContext(host, dir, { trusted: false });
}

function dashboard(folder: Omit<FolderView, 'loading' | 'automatic'>, quotas: Dashboard['quotas'] = []): Dashboard {
  return { trusted: false, folderCount: 1, quotas, folder: { ...folder, loading: false, automatic: [] } };
}
