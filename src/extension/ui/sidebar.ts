import * as vscode from 'vscode';
import type { StatsState } from '../../protocol/stats';
import { failureOf } from '../../views/failure';
import type { Core } from '../calls';
import type { Folders } from '../folders';
import { Page } from './page';

export class Sidebar implements vscode.Disposable {
  private readonly stats: Page<'stats'>;
  private readonly parts: vscode.Disposable;

  constructor(extensionUri: vscode.Uri, core: Core, folders: Folders) {
    const session = new Page('session', extensionUri, () => folders.dashboard);
    let counted: string | undefined;
    this.stats = new Page('stats', extensionUri, (): Promise<StatsState> => {
      counted = folders.current?.dir;
      return core.stats(counted).then(
        (stats) => ({ stats }),
        (error: unknown) => ({ error: failureOf(error) }),
      );
    });
    this.parts = vscode.Disposable.from(
      session.register(),
      this.stats.register(),
      folders.onDidChange(() => {
        void session.refresh();
        // The history in the stats is the current folder's.
        if (folders.current?.dir !== counted) this.refreshStats();
      }),
    );
  }

  refreshStats(): void {
    void this.stats.refresh();
  }

  dispose(): void {
    this.parts.dispose();
  }
}
