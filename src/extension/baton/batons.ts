import { basename } from 'node:path';
import * as vscode from 'vscode';
import { RelayError } from '../../core/system/errors';
import type { BatonState, BatonSummary } from '../../protocol/baton';
import type { Core } from '../calls';
import type { Folders } from '../folders';
import { setContext } from '../ui/context-keys';
import { Page } from '../ui/page';
import { showProblems } from '../ui/problems';
import type { Reporter } from '../ui/reporter';
import type { FoundBaton } from './calls';
import { BatonDocuments } from './documents';
import { problemsOf } from './problems';
import { BatonWatch } from './watch';

/** The window's batons, kept current in the Baton view and the Problems panel. */
export class Batons implements vscode.Disposable {
  readonly documents: BatonDocuments;
  private readonly problems = vscode.languages.createDiagnosticCollection('relay');
  private readonly watch = new BatonWatch(() => this.refresh());
  private readonly page: Page<'baton'>;
  private readonly parts: vscode.Disposable;
  /** Undefined until the first reading. */
  private found?: FoundBaton[];
  private shown?: FoundBaton;
  private reading: Promise<void> = Promise.resolve();
  private queued?: Promise<void>;

  constructor(
    extensionUri: vscode.Uri,
    private readonly core: Core,
    private readonly folders: Folders,
    private readonly reporter: Reporter,
  ) {
    this.documents = new BatonDocuments(core);
    this.page = new Page('baton', extensionUri, () => this.state);
    this.parts = vscode.Disposable.from(
      this.watch,
      this.problems,
      this.documents,
      this.page.register(),
      folders.onDidChange(() => this.current !== this.shown && this.show()),
    );
  }

  /** That of the folder which the sidebar is about, or else the first. */
  get current(): FoundBaton | undefined {
    const dir = this.folders.current?.dir ?? '';
    return this.found?.find(({ dirs }) => dirs.includes(dir)) ?? this.found?.[0];
  }

  /** For a command that needs a baton which can be read. */
  async require(): Promise<BatonSummary & { root: string }> {
    if (this.current?.reading.kind !== 'ready') await this.refresh();
    const { root = '', reading } = this.current ?? {};
    if (reading?.kind === 'ready') return { ...reading.baton, root };
    if (reading?.kind === 'failed') throw new RelayError('bad-baton', reading.failure.message);
    if (reading?.kind !== 'broken') throw new RelayError('no-baton', 'This folder has no baton. Run "Init Baton…".');
    const { file, line, reason } = reading.fault;
    throw new RelayError('bad-baton', `${file}, line ${line}: ${reason}. Fix the file and try again.`);
  }

  /** One reading runs at a time, and all who ask during it share the next. Never rejects. */
  refresh(): Promise<void> {
    return (this.queued ??= this.reading.then(() => {
      this.queued = undefined;
      return (this.reading = this.read().catch((error: unknown) => this.reporter.log.error(String(error))));
    }));
  }

  dispose(): void {
    this.parts.dispose();
  }

  private get state(): BatonState {
    const { found, current } = this;
    const absence = this.folders.all.length === 0 ? 'no-folder' : found ? 'no-baton' : 'loading';
    return {
      trusted: vscode.workspace.isTrusted,
      reading: current?.reading ?? { kind: absence },
      title: current && found?.length !== 1 ? basename(current.root) : undefined,
    };
  }

  private async read(): Promise<void> {
    const startedMs = performance.now();
    const found = await this.core.readBatons(this.folders.all.map(({ dir }) => dir));
    const hadAny = this.found !== undefined && this.found.length > 0;
    this.found = found;
    this.watch.follow(found, performance.now() - startedMs);
    if (!hadAny && found.length === 0) return this.page.refresh();
    showProblems(this.problems, found.flatMap(problemsOf));
    this.documents.refresh();
    this.show();
  }

  private show(): void {
    this.shown = this.current;
    void setContext('hasBaton', this.shown !== undefined && this.shown.reading.kind !== 'unlisted');
    void this.page.refresh();
  }
}
