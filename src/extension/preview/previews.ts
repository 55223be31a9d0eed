import * as vscode from 'vscode';
import { messageOf } from '../../core/system/errors';
import type { BriefRequest, Core, DraftedBrief, Subject } from '../calls';
import type { Reporter } from '../ui/reporter';
import { allTabs, closeTabs, uriOfTab } from '../ui/tabs';
import { annotate } from './annotations';
import { MemoryFiles } from './memory-files';

const SCHEME = 'relay-brief';

interface Preview {
  subject: Subject;
  drafted: DraftedBrief;
  /** Where it would go and at what cost, once that is known. */
  forecast?: string;
}

/** Briefs open as documents. What one holds when the user hands it off is what is sent. */
export class Previews implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly files = new MemoryFiles();
  private readonly previews = new Map<string, Preview>();
  private readonly parts = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerFileSystemProvider(SCHEME, this.files, { isCaseSensitive: true }),
    vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, this),
    vscode.window.tabGroups.onDidChangeTabs(() => this.forgetClosed()),
  );

  constructor(
    private readonly core: Core,
    private readonly reporter: Reporter,
  ) {
    // VS Code restores the tabs of an earlier run, whose text is gone.
    reporter.guard(closeTabs((tab) => briefIn(tab) !== undefined && !tab.isDirty));
  }

  async open({ dir, transcript }: Subject): Promise<void> {
    const drafted = await this.reporter.timed('Brief ready', () => this.core.draft({ dir, transcript }));
    const preview: Preview = { subject: { dir, transcript: drafted.transcript }, drafted };
    await this.close(dir);
    // The query keeps VS Code from reusing the text of an earlier preview.
    const query = new URLSearchParams({ dir, at: String(Date.now()) }).toString();
    const uri = vscode.Uri.from({ scheme: SCHEME, path: '/Brief.md', query });
    this.files.writeFile(uri, Buffer.from(drafted.text));
    await vscode.window.showTextDocument(uri, { preview: false });
    this.previews.set(uri.toString(), preview);
    this.changed.fire();
    preview.forecast = await this.core.forecast(preview.subject, drafted.text).catch(messageOf);
    this.changed.fire();
  }

  /** What the preview at `uri` holds, edited or not. */
  requestAt(uri: vscode.Uri): BriefRequest | undefined {
    const text = uri.scheme === SCHEME ? documentAt(uri)?.getText() : undefined;
    if (text === undefined) return undefined;
    return { ...(this.previews.get(uri.toString())?.subject ?? { dir: dirOf(uri) }), text };
  }

  /** The user's edits to this session's brief count wherever they click. Without edits, a new brief is as good. */
  requestFor({ dir, transcript }: Subject): BriefRequest {
    const uri = openBriefs().findLast((each) => {
      const subject = this.previews.get(each.toString())?.subject;
      return subject?.dir === dir && subject.transcript === transcript && this.isEdited(each);
    });
    return { dir, transcript, text: uri && documentAt(uri)?.getText() };
  }

  /** Closes a folder's previews, but for those with edits that were not `sent`. */
  async close(dir: string, sent?: string): Promise<void> {
    const spent = openBriefs().filter(
      (uri) => dirOf(uri) === dir && (!this.isEdited(uri) || documentAt(uri)?.getText() === sent),
    );
    // Saving keeps VS Code from asking about the edits.
    for (const document of spent.map(documentAt)) if (document?.isDirty) await document.save();
    await closeTabs((tab) => spent.some((uri) => uri.toString() === briefIn(tab)?.toString()));
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const { uri } = document;
    const lens = (line: number, title: string, command = ''): vscode.CodeLens =>
      new vscode.CodeLens(new vscode.Range(line, 0, line, 0), { title, command, arguments: [uri] });
    const actions = [lens(0, '$(arrow-swap)\u00a0Hand off', 'relay.handOff'), lens(0, 'Copy', 'relay.copy')];
    const preview = this.previews.get(uri.toString());
    if (!preview) return actions;
    const { subject, drafted, forecast } = preview;
    const text = document.getText();
    const edited = text === drafted.text ? undefined : await this.core.draft({ ...subject, text });
    const notes = [
      ...annotate(text, drafted, edited),
      ...(forecast ? [{ line: 0, text: forecast.replace(/\.$/, '') }] : []),
    ];
    return [...actions, ...notes.map((note) => lens(note.line, note.text))];
  }

  dispose(): void {
    this.parts.dispose();
  }

  private isEdited(uri: vscode.Uri): boolean {
    const preview = this.previews.get(uri.toString());
    return !preview || documentAt(uri)?.getText() !== preview.drafted.text;
  }

  private forgetClosed(): void {
    for (const key of this.previews.keys()) {
      if (openBriefs().some((uri) => uri.toString() === key)) continue;
      this.previews.delete(key);
      this.files.delete(vscode.Uri.parse(key));
    }
  }
}

function dirOf({ query }: vscode.Uri): string {
  return new URLSearchParams(query).get('dir') ?? '';
}

function documentAt(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

function briefIn(tab: vscode.Tab): vscode.Uri | undefined {
  const uri = uriOfTab(tab);
  return uri?.scheme === SCHEME ? uri : undefined;
}

function openBriefs(): vscode.Uri[] {
  return allTabs().flatMap((tab) => briefIn(tab) ?? []);
}
