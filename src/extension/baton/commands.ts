import { join } from 'node:path';
import * as vscode from 'vscode';
import { RELAY_FILE } from '../../core/baton/root';
import type { BatonAction } from '../../protocol/baton';
import type { Body } from '../commands/table';
import type { Services } from '../services';
import { setContext } from '../ui/context-keys';
import { command, notify } from '../ui/messages';
import { pick } from '../ui/pick';
import { closeSession } from './close';
import { editFields, setNextStep } from './fields';
import { openDiff, openPlace } from './open';
import { change, inView, pickRepo, repoFor, requireTrust } from './steps';

export function batonCommands(services: Services): Record<BatonAction, Body> & Record<string, Body> {
  const { batons } = services;
  const writing =
    (body: (services: Services, argument: unknown) => Promise<void>): Body =>
    (argument) => (requireTrust(), body(services, argument));
  return {
    'baton.init': writing(init),
    'baton.join': writing(joinBaton),
    'baton.save': writing(save),
    'baton.switch': writing(switchRepo),
    'baton.close': writing(closeSession),
    'baton.add': writing(addFile),
    'baton.setNext': writing(setNextStep),
    'baton.edit': writing(editFields),
    'baton.resume': (repo) => resume(services, repo),
    'baton.status': () => Promise.all([showView(), batons.refresh()]),
    'baton.openFile': () =>
      batons.current && vscode.window.showTextDocument(vscode.Uri.file(join(batons.current.root, RELAY_FILE))),
    'baton.openPlace': (place) => openPlace(services, String(place)),
    'baton.openDiff': (file) => openDiff(services, file),
    'baton.showProblems': command('workbench.actions.view.problems'),
  };
}

/** Without a baton, the view is there only for someone who asks for it. */
async function showView(): Promise<void> {
  await setContext('batonWanted', true);
  await vscode.commands.executeCommand('relay.baton.focus');
}

async function init(services: Services): Promise<void> {
  const { core, folders } = services;
  const current = folders.require().dir;
  const all = folders.all.map(({ dir }) => dir);
  const chosen =
    all.length === 1
      ? all
      : await pick('Select what the baton covers', [
          {
            value: all,
            label: 'All folders',
            detail: `${RELAY_FILE} goes in the folder above them`,
            icon: 'root-folder',
          },
          ...folders.all.map(({ dir, name }) => ({ value: [dir], label: name, description: dir, icon: 'folder' })),
        ]);
  if (!chosen) return;
  const context = await vscode.window.showInputBox({
    title: 'Init Baton',
    prompt: 'Say what the project is, or leave this empty to take it from the READMEs and manifests.',
    ignoreFocusOut: true,
  });
  if (context === undefined) return;
  await inView(services, core.initBaton(chosen[0] ?? current, { context, folders: chosen.length > 1 ? chosen : [] }));
  await showView();
}

/** A save from inside a repository adds it to the baton above it. */
async function joinBaton(services: Services): Promise<void> {
  for (const dir of services.batons.current?.dirs ?? []) await change(services, services.core.saveBaton(dir, {}));
}

async function save(services: Services, named: unknown): Promise<void> {
  const baton = await services.batons.require();
  // The OpenCode plugin's file lists no repository until the first save.
  if (baton.repos.length === 0) return joinBaton(services);
  const repo = await repoFor(baton, named, 'save');
  if (repo) await change(services, services.core.saveBaton(baton.root, { repo: repo.name }));
}

async function switchRepo(services: Services, named: unknown): Promise<void> {
  const { root, repos } = await services.batons.require();
  const others = repos.filter(({ holdsBaton }) => !holdsBaton);
  if (others.length === 0 && repos.length > 0) {
    return notify('Information', 'The baton lists no other repository to switch to.');
  }
  const repo = repos.find(({ name }) => name === named) ?? (await pickRepo(others, 'Select who takes the baton'));
  if (repo) await change(services, services.core.switchBaton(root, repo.name));
}

async function resume({ batons }: Services, named: unknown): Promise<void> {
  const baton = await batons.require();
  const repo = await repoFor(baton, named, 'resume');
  if (repo) await vscode.window.showTextDocument(batons.documents.resume(baton.root, repo.name));
}

async function addFile(services: Services): Promise<void> {
  const { root, repos } = await services.batons.require();
  const [file] =
    (await vscode.window.showOpenDialog({
      title: 'Add a handoff or TODO file to the baton',
      openLabel: 'Add',
      defaultUri: vscode.Uri.file(root),
    })) ?? [];
  const repo = file && (await pickRepo(repos, 'Select the repository that the file is about'));
  if (repo) await change(services, services.core.addToBaton(root, file.fsPath, repo.name));
}
