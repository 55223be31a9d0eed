import * as vscode from 'vscode';
import type { BriefOptions } from '../core/brief/options';

/** As declared, with their defaults, in package.json. All that the CLI shares is in config.toml. */
interface Settings {
  notifyOnLimit: boolean;
  offerHooks: boolean;
  'brief.template': BriefOptions['template'];
  'team.notify': boolean;
  'terminal.location': 'default' | 'editor';
  'terminal.addToPath': boolean;
}

export const SECTION = 'relay';

export function setting<Name extends keyof Settings>(name: Name): Settings[Name] | undefined {
  return vscode.workspace.getConfiguration(SECTION).get(name);
}

export function turnOff(name: 'offerHooks' | 'team.notify'): Thenable<void> {
  return vscode.workspace.getConfiguration(SECTION).update(name, false, vscode.ConfigurationTarget.Global);
}
