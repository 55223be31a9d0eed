import * as vscode from 'vscode';
import {
  isPageMessage,
  type Answers,
  type HostMessage,
  type Question,
  type ViewName,
  type ViewStates,
} from '../../protocol/messages';
import { failureOf } from '../../views/failure';
import { awaitPage, pageLoaded } from './blank-pages';

interface PageOptions {
  answers?: { [Name in Question]: (argument: string) => Promise<Answers[Name]> };
  onVisibilityChange?: () => void;
}

/** One of the sidebar's Svelte views. Its state is worked out only while it can be seen. */
export class Page<Name extends ViewName> implements vscode.WebviewViewProvider {
  private readonly assets: vscode.Uri;
  private view?: vscode.WebviewView;
  private latest = 0;

  constructor(
    private readonly name: Name,
    extensionUri: vscode.Uri,
    private readonly state: () => ViewStates[Name] | Promise<ViewStates[Name]>,
    private readonly options: PageOptions = {},
  ) {
    this.assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  }

  get visible(): boolean {
    return this.view?.visible ?? false;
  }

  register(): vscode.Disposable {
    return vscode.window.registerWebviewViewProvider(`relay.${this.name}`, this);
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const { webview } = view;
    this.view = view;
    webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    webview.html = this.html(webview);
    const messages = webview.onDidReceiveMessage((message: unknown) => {
      if (!isPageMessage(message)) return;
      if ('question' in message) void this.answer(message).then((answer) => webview.postMessage(answer));
      else if (message.action === 'ready') this.greet();
      else void vscode.commands.executeCommand(`relay.${message.action}`, message.argument);
    });
    const visibility = view.onDidChangeVisibility(() => this.noteVisibility());
    view.onDidDispose(() => {
      messages.dispose();
      visibility.dispose();
      if (this.view === view) this.view = undefined;
      this.noteVisibility();
    });
    this.noteVisibility();
  }

  async refresh(): Promise<void> {
    const { view } = this;
    if (!view?.visible) return;
    const turn = ++this.latest;
    const state = await this.state();
    if (turn === this.latest && view === this.view) await view.webview.postMessage({ state } satisfies HostMessage);
  }

  /** A page is loaded afresh each time that it comes into view. */
  private noteVisibility(): void {
    awaitPage(this.name, this.visible);
    this.options.onVisibilityChange?.();
  }

  private greet(): void {
    pageLoaded(this.name);
    void this.refresh();
  }

  private async answer(asked: { question: Question; argument: string; ticket: number }): Promise<HostMessage> {
    const { question, argument, ticket } = asked;
    try {
      return { ticket, answer: await this.options.answers?.[question](argument) };
    } catch (error) {
      return { ticket, failure: failureOf(error) };
    }
  }

  private html(webview: vscode.Webview): string {
    const nonce = crypto.randomUUID();
    const asset = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(this.assets, file)).toString();
    const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}`;
    return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${asset('style.css')}">
  </head>
  <body data-view="${this.name}">
    <script type="module" nonce="${nonce}" src="${asset('main.js')}"></script>
  </body>
</html>`;
  }
}
