import * as vscode from 'vscode';
import type { FolderView } from '../../protocol/dashboard';
import type { Action } from '../../protocol/messages';
import { batonCommands } from '../baton/commands';
import type { BriefRequest } from '../calls';
import type { Services } from '../services';
import { teamCommands } from '../team/commands';
import { tripCommands } from '../trip/commands';
import { command } from '../ui/messages';
import { handOffTo, setApiKey, showAgents, validate } from './agents';
import { clean, openBrief, replay, showHistory } from './history';
import { openFile, pickFolder, pickSession } from './sessions';
import { completions, newPlugin, openConfig } from './set-up';

export type Body = (argument: unknown) => unknown;

export function registerCommands(services: Services): vscode.Disposable {
  const registered = Object.entries(commandTable(services)).map(([name, body]) =>
    vscode.commands.registerCommand(`relay.${name}`, async (argument: unknown) => {
      try {
        await body(argument);
      } catch (error) {
        services.reporter.report(error);
      }
    }),
  );
  return vscode.Disposable.from(...registered);
}

/** Holds every action that a page can ask for, and the rest of the palette. */
function commandTable(services: Services): Record<Action, Body> & Record<string, Body> {
  const { batons, core, folders, handoffs, previews, reporter, sidebar, teams, terminals } = services;
  const dir = (): string => folders.require().dir;
  const shownBrief = ({ dir, session }: FolderView): BriefRequest =>
    previews.requestFor({ dir, transcript: session?.transcript });
  // The editor's title bar and the preview's own links pass their document.
  const brief = (argument: unknown): BriefRequest =>
    (argument instanceof vscode.Uri ? previews.requestAt(argument) : undefined) ?? shownBrief(folders.require());
  return {
    ...batonCommands(services),
    ...teamCommands(services),
    handOff: (argument) => handoffs.send(brief(argument)),
    handOffTo: (argument) => handOffTo(services, brief(argument)),
    handOffNative: (argument) => handOffTo(services, { ...brief(argument), native: true }),
    preview: () => previews.open({ dir: dir() }),
    copy: (argument) => handoffs.copy(brief(argument)),
    pickSession: () => pickSession(services),
    pickFolder: () => pickFolder(services),
    openFile: (path) => openFile(services, String(path)),

    cancel: () => core.steer(dir(), 'cancel'),
    retry: () => handoffs.retry(dir()),
    keepWaiting: () => core.steer(dir(), 'wait'),
    tryNext: () => core.steer(dir(), 'next'),
    dismissChain: () => core.steer(dir(), 'dismiss'),
    showTerminal: () => terminals.showLatest(dir()),
    startAutomatic: () => handoffs.askForAlways(folders.require()),
    stopAutomatic: () => core.consent(dir(), []),

    ...tripCommands(services),

    history: () => showHistory(services),
    openBrief: (id) => openBrief(services, String(id)),
    replay: () => replay(services),
    clean: () => clean(services),
    showStats: command('relay.stats.focus'),

    agents: () => showAgents(services),
    validate: () => validate(services),
    setApiKey: () => setApiKey(services),
    openConfig: () => openConfig(services),
    newPlugin: () => newPlugin(services),
    completions: () => completions(services),

    async refresh() {
      sidebar.refreshStats();
      teams.refresh();
      await Promise.all([core.refresh(), batons.refresh()]);
    },
    showLog: () => reporter.log.show(),
    openFolder: command('vscode.openFolder'),
    manageTrust: command('workbench.trust.manage'),
  };
}
