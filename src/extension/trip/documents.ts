import * as vscode from 'vscode';
import type { Core } from '../calls';
import { closeTabs, uriOfTab } from '../ui/tabs';

const REPORT = 'relay-report';
const CHECKPOINT = 'relay-checkpoint';

/** Read-only documents: Relay's reports, and files as a checkpoint holds them. */
export class Documents implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly reports = new Map<string, string>();
  private readonly parts: vscode.Disposable;

  constructor(core: Core) {
    this.parts = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(REPORT, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: ({ path }) => this.reports.get(path),
      }),
      vscode.workspace.registerTextDocumentContentProvider(CHECKPOINT, {
        provideTextDocumentContent({ query }) {
          const part = (name: string): string => new URLSearchParams(query).get(name) ?? '';
          return core.checkpointFile(part('dir'), part('checkpoint'), part('path'));
        },
      }),
    );
  }

  /** The name's extension picks the language. Markdown is not rendered, since it may quote a session. */
  async show(name: string, text: string, { preview = false } = {}): Promise<void> {
    const uri = reportUri(name);
    this.reports.set(name, text);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { preview });
  }

  async close(name: string): Promise<void> {
    await closeTabs((tab) => uriOfTab(tab)?.toString() === reportUri(name).toString());
  }

  dispose(): void {
    this.parts.dispose();
  }
}

/** It has the path of `file`, or a diff would show it as renamed. `path` is relative to the working tree. */
export function inCheckpoint(file: vscode.Uri, place: { dir: string; checkpoint: string; path: string }): vscode.Uri {
  return file.with({ scheme: CHECKPOINT, query: new URLSearchParams(place).toString() });
}

function reportUri(name: string): vscode.Uri {
  return vscode.Uri.from({ scheme: REPORT, path: name });
}
