import type { Context } from '../../core/brief/context';
import { compareWithNow, fileIn, findCheckpoint } from '../../core/handoff/checkpoint/changes';
import { describeLeftOut, loadCheckpoint } from '../../core/handoff/checkpoint/snapshot';
import { reviewTrip } from '../../core/handoff/trip/hand-back';
import { endOfLeg } from '../../core/handoff/trip/timeline';
import { readTrips } from '../../core/handoff/trip/trips';
import { RelayError } from '../../core/system/errors';
import type { ChangeSet, TripCalls } from '../trip/calls';
import type { Workspace } from './workspace';

/** The sides of a worker's patch are bare git trees. */
const TREE_ID = /^[\da-f]{40,64}$/;

/** Set-up is loaded on first use, since it brings the editors of every agent's settings. */
export function tripCalls(workspace: Workspace): TripCalls {
  const { host } = workspace;
  return {
    async handBack(dir, overruled) {
      workspace.requireTrust();
      const { wayBack, monitor } = workspace.folder(dir);
      return wayBack.handBack(await monitor.current(), overruled);
    },
    closeFallback: async (dir) => workspace.folder(dir).wayBack.closeFallback(await workspace.trustedContext(dir)),
    tripNote: async (dir) => (await reviewTrip(await workspace.context(dir))).note,
    changes: async (dir, handoff) => changeSet(await workspace.trustedContext(dir), handoff),
    async checkpointFile(dir, id, path) {
      const context = await workspace.trustedContext(dir);
      const checkpoint = TREE_ID.test(id) ? { tree: id } : await loadCheckpoint(context, id);
      if (!checkpoint) throw new RelayError('no-checkpoint', `The checkpoint "${id}" has been cleaned away.`);
      return fileIn(context, checkpoint, path);
    },
    planUndo: async (dir, direction) =>
      workspace.folder(dir).undoer.offer(await workspace.trustedContext(dir), direction),
    async undo(dir, checkpoint) {
      const { undoer, monitor } = workspace.folder(dir);
      const backup = await undoer.carryOut(await workspace.trustedContext(dir), checkpoint);
      monitor.filesChanged();
      return backup;
    },

    planSetUp: async (dir, request) =>
      (await import('../../core/app/set-up/set-up')).planSetUp(await workspace.trustedContext(dir), request),
    applySetUp: async (dir, request) =>
      (await import('../../core/app/set-up/set-up')).applySetUp(await workspace.trustedContext(dir), request),
    async diagnose(dir) {
      workspace.requireTrust();
      return (await import('../../core/app/doctor')).diagnose(host, dir ?? host.home, workspace.options);
    },
  };
}

async function changeSet(context: Context, handoff: string | undefined): Promise<ChangeSet> {
  const base = await findCheckpoint(context, handoff);
  const [trip] = readTrips(context);
  const ending = trip && handoff !== undefined ? endOfLeg(trip, handoff) : undefined;
  const end = ending && (await findCheckpoint(context, ending.id));
  const { changes, leftOut } = await compareWithNow(context, base, end);
  return { root: context.project.root, before: base.id, after: end?.id, changes, caveat: describeLeftOut(leftOut) };
}
