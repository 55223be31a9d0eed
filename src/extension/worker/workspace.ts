import { openAppContext } from '../../core/app/context';
import type { Context, ContextOptions } from '../../core/brief/context';
import type { BriefOptions } from '../../core/brief/options';
import { RelayError } from '../../core/system/errors';
import type { Host } from '../../core/system/host';
import type { Editor, WindowSettings } from '../calls';
import { chatAgent } from './chat';
import { Folder } from './folder';
import { QuotaWatch } from './quota-watch';
import { Works } from './works';

/** The window's folders, and what their contexts share. */
export class Workspace {
  private readonly folders = new Map<string, Folder>();
  readonly works = new Works();
  brief: BriefOptions = {};
  options: ContextOptions = { trusted: false };
  private quota?: QuotaWatch;

  constructor(
    readonly host: Host,
    readonly editor: Editor,
  ) {}

  configure({ folders, trusted, apiKeys, brief }: WindowSettings): void {
    const { host, editor } = this;
    this.brief = brief;
    this.options = { trusted, apiKeys, extraAgents: [chatAgent(editor)] };
    for (const [dir, folder] of this.folders) {
      if (folders.some((kept) => kept.dir === dir)) continue;
      this.folders.delete(dir);
      void folder.close();
    }
    this.refresh();
    for (const place of folders.filter(({ dir }) => !this.folders.has(dir))) {
      const folder = new Folder({
        ...place,
        host,
        editor,
        contextOptions: () => this.options,
        brief: () => this.brief,
      });
      this.folders.set(place.dir, folder);
      void folder.start();
    }
    if (!this.quota && folders.length > 0) void (this.quota = new QuotaWatch(host, editor)).start();
  }

  folder(dir: string): Folder {
    const folder = this.folders.get(dir);
    if (!folder) throw new RelayError('no-project', `${dir} is no longer open in this window.`);
    return folder;
  }

  /** An empty window can still list and check the agents. */
  context(dir: string | undefined): Promise<Context> {
    return openAppContext(this.host, dir ?? this.host.home, this.options);
  }

  /** For work that starts a program, as checking an agent or a plugin does. */
  async trustedContext(dir: string | undefined): Promise<Context> {
    this.requireTrust();
    return this.context(dir);
  }

  requireTrust(refusal = 'Relay starts no program until you trust this folder.'): void {
    if (!this.options.trusted) throw new RelayError('untrusted', refusal);
  }

  refresh(): void {
    for (const folder of this.folders.values()) folder.monitor.refresh();
  }

  async close(): Promise<void> {
    const closing = [...this.folders.values()].map((folder) => folder.close());
    await Promise.all([...closing, this.quota?.close(), this.works.cancel()]);
  }
}
