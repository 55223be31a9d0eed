import { HUMAN } from '../../core/ledger/team-entries';
import { watchLedger } from '../../core/ledger/watch';
import { messageOf } from '../../core/system/errors';
import { openProject } from '../../core/system/project';
import { plural } from '../../core/system/text';
import * as patches from '../../core/team/autonomy/patches';
import { investigate } from '../../core/team/autonomy/scanner';
import { checksOf } from '../../core/team/board/checks';
import { decideProposal } from '../../core/team/board/finality';
import { startPair, stopTeam } from '../../core/team/pair/launch';
import * as named from '../../core/team/sessions/named-sessions';
import { memberLabel } from '../../core/team/pair/agents';
import { ledgerOf, viewedPlace, type Place, type TeamContext } from '../../core/team/place';
import { changePolicy, grantsIn, parseChange, readPolicy } from '../../core/team/rules/policy';
import { cancelTask } from '../../core/team/mail/post';
import { runReleaseGate } from '../../core/team/board/release-gate';
import { sendMessage, sendTask } from '../../core/team/mail/send';
import { takeOver } from '../../core/team/mail/takeover';
import { markRead } from '../../core/team/mail/unread';
import { reviewChanges } from '../../core/team/workers/review';
import { follow, type Following } from '../../views/follow';
import { entryText } from '../../views/team/entry';
import { teamReading } from '../../views/team/overview';
import { timelinePage } from '../../views/team/timeline';
import type { TeamCalls } from '../team/calls';
import { TerminalLauncher } from './launcher';
import { reviewOutcome } from './review-outcome';
import type { Workspace } from './workspace';

/** All that reaches an agent, starts a program or grants a power needs a trusted workspace. */
export function teamCalls(workspace: Workspace): TeamCalls {
  const { host, editor, works } = workspace;
  const own = (dir: string): Place => ({ host, project: openProject(dir) });
  const placeOf = (dir: string): Place => viewedPlace(own(dir));
  const trusted = async (dir: string): Promise<TeamContext> => {
    const { project, team } = placeOf(dir);
    return { ...(await workspace.trustedContext(project.dir)), team };
  };

  let following: Following | undefined;
  /** For a change that the ledger does not record. */
  const showing = async (change: Promise<unknown>): Promise<void> => {
    await change;
    following?.look();
  };

  return {
    followTeam(dir) {
      following?.stop();
      following = undefined;
      if (dir === undefined) return;
      following = follow(
        (onChange) => watchLedger(ledgerOf(own(dir)), onChange),
        () => teamReading(() => placeOf(dir)),
        (reading) => void editor.teamChanged(dir, reading),
      );
    },
    readTeam: (dir) => teamReading(() => placeOf(dir)),
    teamTimeline: (dir, query) => timelinePage(placeOf(dir), query),
    teamEntry: (dir, id) => entryText(placeOf(dir), id),

    async startPair(dir) {
      const launcher = new TerminalLauncher(editor, dir, () => undefined).forPair();
      const seats = await startPair(await trusted(dir), { launcher });
      return seats.filter(({ running }) => !running).map(({ label }) => label);
    },
    stopPair: async (dir) => [...new Set((await stopTeam(placeOf(dir))).map(({ agent }) => memberLabel(agent)))],
    async sendMail(dir, { to, text, isTask }) {
      const [context, mail] = [await trusted(dir), { by: HUMAN, to, text }];
      return (await (isTask ? sendTask(context, { ...mail, kind: 'handoff' }) : sendMessage(context, mail))).detail;
    },
    async handOverTasks(dir, from) {
      const { to, tasks, briefed } = await takeOver(await trusted(dir), from);
      return `Handed ${plural(tasks.length, 'task')} to ${memberLabel(to)}, with ${briefed ? 'a' : 'no'} brief.`;
    },
    markMailRead: (dir) => markRead(placeOf(dir)),
    async cancelTask(dir, id) {
      await cancelTask(await trusted(dir), id);
    },
    async decideProposal(dir, verdict) {
      await decideProposal(await trusted(dir), verdict);
    },

    readPolicy: (dir) => readPolicy(own(dir)),
    policyFault(name, typed) {
      try {
        return void parseChange(name, typed);
      } catch (error) {
        return messageOf(error);
      }
    },
    async changePolicy(dir, name, typed, confirmed) {
      const change = parseChange(name, typed);
      if (grantsIn(readPolicy(own(dir)), change).length > 0) {
        workspace.requireTrust('Relay gives the agents no more power until you trust this folder.');
        if (!confirmed) return 'grants';
      }
      await showing(changePolicy(own(dir), change));
      return 'changed';
    },

    reviewChanges: (dir, work) =>
      works.run(work, async (signal) => {
        const context = await trusted(dir);
        return reviewOutcome(await reviewChanges(context, { signal }), context.project.root, dir, openProject(dir));
      }),
    releaseChecks: async (dir) => checksOf(await trusted(dir)),
    runReleaseGate: (dir, checks, work) =>
      works.run(work, async (signal) => {
        const onStart = (command: string): void => void editor.workProgressed(work, command);
        const { passed, artifact } = await runReleaseGate(await trusted(dir), { checks, signal, onStart });
        return { passed, summary: artifact.title, id: artifact.id };
      }),
    investigate: (dir, work) =>
      works.run(work, async (signal) => {
        const { status, title, id } = await investigate(await trusted(dir), signal);
        return { passed: status !== 'failed', summary: title, id };
      }),
    async previewPatch(dir, id) {
      const context = await trusted(dir);
      const { before, after, changes } = await patches.previewPatch(context, patches.findPatch(context.project, id));
      return { root: context.project.root, before: before.tree, after: after.tree, changes };
    },
    async closePatch(dir, id, how) {
      const context = await trusted(dir);
      await patches[`${how}Patch`](context, patches.findPatch(context.project, id));
    },

    namedSessions: (dir) => named.listNamedSessions(own(dir)),
    selectNamedSession: (dir, id) => showing(named.selectSession(own(dir), id)),
    archiveNamedSession: (dir, id) => showing(named.archiveSession(own(dir), id)),
    async bindNamedSession(dir, how, request) {
      const bind = how === 'create' ? named.createSession : named.rebindSession;
      const { id, worktree } = await bind(await workspace.trustedContext(dir), request);
      await showing(named.selectSession(own(dir), id));
      return worktree;
    },
  };
}
