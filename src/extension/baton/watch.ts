import * as vscode from 'vscode';
import { watchFiles } from '../watch-files';
import type { FoundBaton } from './calls';

/** A baton that starts above the workspace's folders shows in them only as this folder. */
const SIGNS_OF_A_BATON = '**/{relay.json,.code-relay}';
const BATON_OR_SPEC = /\/(?:relay\.json$|(?:\.code-relay|specs)(?:\/|$))/;
const NEVER_MATTERS = /\/(?:\.git|node_modules)(?:\/|$)/;

/** Other files matter only to the check, and a build can write them without end. */
const PACE = { spec: { leastMs: 150, readings: 2 }, code: { leastMs: 1500, readings: 10 } };
const LONGEST_WAIT_MS = 30_000;

/** Tells when the batons need reading again. It follows all files only under a baton's root. */
export class BatonWatch implements vscode.Disposable {
  private readonly roots = new Map<string, vscode.Disposable>();
  private readonly parts: vscode.Disposable;
  private pending?: { timer: NodeJS.Timeout; dueMs: number };
  private readingMs = 0;
  private disposed = false;

  constructor(private readonly onStale: () => unknown) {
    const soon = (): void => this.schedule('spec');
    this.parts = vscode.Disposable.from(
      watchFiles(SIGNS_OF_A_BATON, soon),
      vscode.workspace.onDidChangeWorkspaceFolders(soon),
      vscode.workspace.onDidGrantWorkspaceTrust(soon),
    );
    soon();
  }

  /** The longer a reading took, the longer the next one waits. */
  follow(batons: FoundBaton[], readingMs: number): void {
    this.readingMs = readingMs;
    const wanted = this.disposed ? [] : batons.filter(({ reading }) => reading.kind !== 'unlisted');
    for (const [root, watcher] of this.roots) {
      if (wanted.some((baton) => baton.root === root)) continue;
      watcher.dispose();
      this.roots.delete(root);
    }
    for (const { root } of wanted) if (!this.roots.has(root)) this.roots.set(root, this.watchRoot(root));
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.pending?.timer);
    this.follow([], 0);
    this.parts.dispose();
  }

  private watchRoot(root: string): vscode.Disposable {
    const base = vscode.Uri.file(root);
    return watchFiles(new vscode.RelativePattern(base, '**'), ({ path }) => {
      const within = path.slice(base.path.length);
      if (!NEVER_MATTERS.test(within)) this.schedule(BATON_OR_SPEC.test(within) ? 'spec' : 'code');
    });
  }

  /** A later change never puts a reading off, so a stream of them cannot starve the view. */
  private schedule(changed: keyof typeof PACE): void {
    const { leastMs, readings } = PACE[changed];
    const waitMs = Math.min(LONGEST_WAIT_MS, Math.max(leastMs, readings * this.readingMs));
    const dueMs = performance.now() + waitMs;
    if (this.pending && this.pending.dueMs <= dueMs) return;
    clearTimeout(this.pending?.timer);
    const timer = setTimeout(() => {
      this.pending = undefined;
      this.onStale();
    }, waitMs);
    this.pending = { timer, dueMs };
  }
}
