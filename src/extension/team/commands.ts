import * as vscode from 'vscode';
import { RelayError } from '../../core/system/errors';
import { plural } from '../../core/system/text';
import type { TEAM_ACTIONS } from '../../protocol/team';
import type { Body } from '../commands/table';
import type { Services } from '../services';
import { ask, confirmQuietly, notify } from '../ui/messages';
import { pick } from '../ui/pick';
import { withCancel } from '../ui/progress';
import { applyPatch, discardPatch, investigate, showPatch } from './autonomy';
import { archiveSession, createSession, rebindSession, selectSession } from './named-sessions';
import { changePolicy } from './policy';
import { review } from './review';
import { setUpTeam } from './set-up';

type TeamCommands = Record<(typeof TEAM_ACTIONS)[number], Body> & Record<string, Body>;

export function teamCommands(services: Services): TeamCommands {
  const { core, folders, teams } = services;
  const dir = (): string => folders.require().dir;
  return {
    'team.show': () => teams.show(),
    'team.start': () => start(services, dir()),
    'team.stop': () => stop(services, dir()),
    'team.send': () => send(services, dir()),
    'team.accept': (id) => core.decideProposal(dir(), { id: String(id), verdict: 'accepted' }),
    'team.reject': (id) => reject(services, dir(), String(id)),
    'team.cancel': (id) => cancelTask(services, dir(), String(id)),
    'team.handOver': (agent) => handOver(services, dir(), agent),
    'team.markRead': () => core.markMailRead(dir()),
    'team.open': (id) => openEntry(services, dir(), String(id)),
    'team.policy': (name) => changePolicy(services, dir(), name),
    'team.review': () => review(services, dir()),
    'team.clearFindings': () => teams.showFindings([]),
    'team.releaseGate': () => releaseGate(services, dir()),
    'team.investigate': () => investigate(services, dir()),
    'team.showPatch': (id) => showPatch(services, dir(), String(id)),
    'team.applyPatch': (id) => applyPatch(services, dir(), String(id)),
    'team.discardPatch': (id) => discardPatch(services, dir(), String(id)),
    'team.setUp': () => setUpTeam(services, dir()),
    'team.session': () => selectSession(services, dir()),
    'team.createSession': () => createSession(services, dir()),
    'team.rebindSession': () => rebindSession(services, dir()),
    'team.archiveSession': () => archiveSession(services, dir()),
  };
}

async function start({ core, teams, terminals }: Services, dir: string): Promise<void> {
  await teams.show();
  const progress = { location: { viewId: 'relay.team' } };
  const running = await vscode.window.withProgress(progress, () => core.startPair(dir));
  if (running.length === 0) return;
  terminals.showLatest(dir);
  confirmQuietly(`Already running: ${running.join(' and ')}`);
}

async function stop({ core, teams }: Services, dir: string): Promise<void> {
  const end = async (): Promise<void> => {
    const ended = await core.stopPair(dir);
    if (ended.length > 0) confirmQuietly(`Stopped ${ended.join(' and ')}`);
    else await notify('Information', 'Nothing that Relay started is running here.');
  };
  const busy = (await teams.require(dir)).members.filter(({ state }) => state === 'busy').map(({ label }) => label);
  if (busy.length === 0) return end();
  await ask('Warning', 'Stop the pair?', `This cuts the turn of ${busy.join(' and ')} short.`, { Stop: end });
}

async function send({ core, teams }: Services, dir: string): Promise<void> {
  const { members } = await teams.require(dir);
  const choices = [false, true].flatMap((isTask) =>
    members.map(({ agent, label, state }) => ({
      value: { to: agent, isTask },
      label: isTask ? `Give ${label} a task` : `Message ${label}`,
      description: state,
      icon: isTask ? 'arrow-swap' : 'comment',
    })),
  );
  const chosen = await pick('Select what to send', choices);
  const text =
    chosen && (await vscode.window.showInputBox({ prompt: 'Write the text to send.', ignoreFocusOut: true }));
  if (chosen && text) confirmQuietly(await core.sendMail(dir, { ...chosen, text }));
}

async function reject({ core }: Services, dir: string, id: string): Promise<void> {
  const prompt = 'Say what is missing, if you like. The proposer is told.';
  const text = await vscode.window.showInputBox({ prompt, ignoreFocusOut: true });
  if (text !== undefined) await core.decideProposal(dir, { id, verdict: 'rejected', text: text || undefined });
}

async function cancelTask({ core, teams }: Services, dir: string, id: string): Promise<void> {
  const task = (await teams.require(dir)).openTasks.find((each) => each.id === id);
  if (!task) throw new RelayError('refused', 'This task is no longer open.');
  await ask('Warning', 'Call this task off?', task.text, { 'Call off': () => core.cancelTask(dir, id) });
}

async function handOver({ core, teams }: Services, dir: string, named: unknown): Promise<void> {
  const owing = (await teams.require(dir)).members.filter(({ openTasks }) => openTasks > 0);
  if (owing.length === 0) throw new RelayError('no-session', 'Neither agent has an open task.');
  const choices = owing.map(({ agent, label, state, openTasks }) => ({
    value: agent,
    label,
    description: `${plural(openTasks, 'task')} · ${state}`,
  }));
  const from = typeof named === 'string' ? named : await pick('Select whose tasks go to the other agent', choices);
  if (from) confirmQuietly(await core.handOverTasks(dir, from));
}

async function openEntry({ core, documents }: Services, dir: string, id: string): Promise<void> {
  await documents.show(`Entry ${id}.md`, await core.teamEntry(dir, id), { preview: true });
}

async function releaseGate(services: Services, dir: string): Promise<void> {
  const { core } = services;
  const found = await core.releaseChecks(dir);
  // With none, the core says how to name some.
  const checks =
    found.length === 0
      ? found
      : await pick('Run this project’s checks, and record the result', [
          { value: found, label: 'Run', detail: found.join('  ·  '), icon: 'play' },
        ]);
  const gate = checks && (await withCancel(core, 'Release gate', (work) => core.runReleaseGate(dir, checks, work)));
  if (!gate) return;
  await notify(gate.passed ? 'Information' : 'Warning', `${gate.summary}.`, {
    'Show evidence': () => openEntry(services, dir, gate.id),
  });
}
