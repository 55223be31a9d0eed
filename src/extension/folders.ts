import * as vscode from 'vscode';
import { RelayError } from '../core/system/errors';
import type { Dashboard, FolderView } from '../protocol/dashboard';
import type { QuotaView } from '../protocol/quota';
import { mostPressing } from '../protocol/urgency';
import type { WindowSettings } from './calls';

/** What is known of each workspace folder, and which one the status bar, the sidebar and the commands are about. */
export class Folders implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private views = new Map<string, FolderView>();
  private chosen?: string;
  private quotas: QuotaView[] = [];

  get all(): FolderView[] {
    return [...this.views.values()];
  }

  get current(): FolderView | undefined {
    return this.views.get(this.chosen ?? '') ?? mostPressing(this.all, Date.now());
  }

  get dashboard(): Dashboard {
    return {
      trusted: vscode.workspace.isTrusted,
      folderCount: this.views.size,
      folder: this.current,
      quotas: this.quotas,
    };
  }

  /** For a command that makes no sense in an empty window. */
  require(): FolderView {
    const { current } = this;
    if (!current) throw new RelayError('no-project', 'Open the folder that your coding agent works in first.');
    return current;
  }

  get(dir: string): FolderView | undefined {
    return this.views.get(dir);
  }

  /** Such as " in api", for a message. Empty when the window has only one folder. */
  whereabouts(dir: string): string {
    return this.views.size > 1 ? ` in ${this.views.get(dir)?.name ?? dir}` : '';
  }

  /** Undefined goes back to the folder that most needs the user. */
  choose(dir: string | undefined): void {
    this.chosen = dir;
    this.changed.fire();
  }

  reset(places: WindowSettings['folders']): void {
    const viewOf = (dir: string, name: string): FolderView =>
      this.views.get(dir) ?? { dir, name, loading: true, automatic: [] };
    this.views = new Map(places.map(({ dir, name }) => [dir, viewOf(dir, name)]));
    this.changed.fire();
  }

  update(view: FolderView): void {
    // A folder's last word can arrive after it has left the workspace.
    if (!this.views.has(view.dir)) return;
    this.views.set(view.dir, view);
    this.changed.fire();
  }

  updateQuotas(quotas: QuotaView[]): void {
    this.quotas = quotas;
    this.changed.fire();
  }

  dispose(): void {
    this.changed.dispose();
  }
}
