import { delimiter } from 'node:path';
import * as vscode from 'vscode';
import type { Services } from './services';
import { SECTION, setting } from './settings';
import { watchFiles } from './watch-files';

/** Keeps the core told of the window's folders, trust, settings, keys and changed files. */
export function syncWorkspace(
  services: Services,
  environment: vscode.EnvironmentVariableCollection,
): vscode.Disposable {
  const { core, folders, reporter } = services;
  const { workspace } = vscode;
  let apiKeys: Record<string, string> = {};

  const configure = (): void => {
    const places = (workspace.workspaceFolders ?? [])
      .filter(({ uri }) => uri.scheme === 'file')
      .map(({ uri, name }) => ({ dir: uri.fsPath, name }));
    folders.reset(places);
    const brief = { template: setting('brief.template') };
    reporter.guard(core.configure({ folders: places, trusted: workspace.isTrusted, apiKeys, brief }));
  };
  const readKeys = async (): Promise<void> => {
    apiKeys = await services.apiKeys.all();
    configure();
  };
  const applySettings = (): void => {
    configure();
    reporter.guard(putShimOnPath(services, environment));
  };

  // A locked keyring can keep the keys back for long, and following sessions needs none.
  applySettings();
  reporter.guard(readKeys());
  return vscode.Disposable.from(
    workspace.onDidChangeWorkspaceFolders(configure),
    workspace.onDidGrantWorkspaceTrust(configure),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SECTION) && applySettings()),
    services.apiKeys.onDidChange(() => reporter.guard(readKeys())),
    reportChanges(services),
  );
}

async function putShimOnPath({ core }: Services, environment: vscode.EnvironmentVariableCollection): Promise<void> {
  if (!setting('terminal.addToPath')) {
    environment.clear();
    return;
  }
  // A login shell's profile can reset the PATH, so it is applied again after that.
  const moments = { applyAtProcessCreation: true, applyAtShellIntegration: true };
  environment.description = 'Adds the `relay` command';
  environment.prepend('PATH', (await core.installShim()) + delimiter, moments);
}

/** VS Code already watches the workspace, so the core is told when its git state is stale and need not watch too. */
function reportChanges({ core, folders, reporter }: Services): vscode.Disposable {
  const stale = new Set<string>();
  const tell = (): void => {
    // The user has been told once of a worker that stopped, and need not be at each save.
    for (const dir of stale) if (folders.get(dir) && !core.$closed) reporter.guard(core.filesChanged(dir));
    stale.clear();
  };
  const note = (uri: vscode.Uri): void => {
    const folder = uri.path.includes('/.git/') ? undefined : vscode.workspace.getWorkspaceFolder(uri);
    if (!folder) return;
    // A checkout or an install reports thousands of files in one batch.
    if (stale.size === 0) setImmediate(tell);
    stale.add(folder.uri.fsPath);
  };
  return vscode.Disposable.from(
    watchFiles('**', note),
    // The watcher lags, and a handoff can follow a save at once.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => note(uri)),
  );
}
