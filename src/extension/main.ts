import * as vscode from 'vscode';
import { ApiKeys } from './api-keys';
import { Batons } from './baton/batons';
import { registerCommands } from './commands/table';
import { startCore, type CoreThread } from './core-thread';
import { editorCalls } from './editor-calls';
import { Folders } from './folders';
import { Handoffs } from './handoffs';
import { Notices } from './notices';
import { Previews } from './preview/previews';
import type { Services } from './services';
import { offerToEditorAgent } from './team/editor-agent';
import { Teams } from './team/teams';
import { Terminals } from './terminals';
import { Documents } from './trip/documents';
import { syncContextKeys } from './ui/context-keys';
import { Reporter } from './ui/reporter';
import { Sidebar } from './ui/sidebar';
import { StatusBar } from './ui/status-bar';
import { syncWorkspace } from './workspace-sync';

let thread: CoreThread | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const startedMs = performance.now();
  const own = <Part extends vscode.Disposable>(part: Part): Part => (context.subscriptions.push(part), part);
  const reporter = own(new Reporter());
  // The worker's first call comes after this function has returned, so `calls` exists by then.
  thread = startCore(
    context,
    () => calls,
    (error) => reporter.guard(reporter.stopped(error)),
  );
  const { core } = thread;

  const folders = own(new Folders());
  const previews = own(new Previews(core, reporter));
  const services: Services = {
    core,
    reporter,
    folders,
    previews,
    handoffs: new Handoffs(core, previews, reporter),
    apiKeys: new ApiKeys(context.secrets),
    terminals: own(new Terminals()),
    documents: own(new Documents(core)),
    sidebar: own(new Sidebar(context.extensionUri, core, folders)),
    batons: own(new Batons(context.extensionUri, core, folders, reporter)),
    teams: own(new Teams(context.extensionUri, core, folders)),
  };
  const calls = editorCalls(services, own(new Notices(services)));
  own(registerCommands(services));
  own(offerToEditorAgent(context.asAbsolutePath('dist/cli.cjs')));
  own(new StatusBar(folders));
  own(syncContextKeys(folders));
  own(syncWorkspace(services, context.environmentVariableCollection));
  reporter.log.info(`Activated in ${(performance.now() - startedMs).toFixed(1)} ms.`);
}

export async function deactivate(): Promise<void> {
  await thread?.stop();
}
