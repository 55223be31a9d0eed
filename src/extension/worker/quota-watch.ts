import { dirname } from 'node:path';
import { watchFolder, type FolderWatch } from '../../core/app/folder-watch';
import { claimQuotaWarnings, quotaFolders, readQuotas } from '../../core/handoff/quota';
import { configPath, loadConfig } from '../../core/system/config';
import { hasCode, messageOf } from '../../core/system/errors';
import type { Host } from '../../core/system/host';
import { quotaView } from '../../views/quota';
import type { Editor } from '../calls';

/** An agent at work writes many records a second. */
const PAUSE_MS = 500;
/** A timer set for a distant reset would run late after sleep. */
const LONGEST_WAIT_MS = 5 * 60_000;

/** Tells the editor of each new quota reading, of a window that has reset, and once of one that runs low. */
export class QuotaWatch {
  private watches: FolderWatch[] = [];
  private soon?: NodeJS.Timeout;
  private atReset?: NodeJS.Timeout;
  private published = '[]';
  private closed = false;

  constructor(
    private readonly host: Host,
    private readonly editor: Editor,
  ) {}

  async start(): Promise<void> {
    const config = configPath(this.host);
    const places = [
      ...(await quotaFolders(this.host)).map((folder) => ({ folder, concerns: () => true })),
      { folder: dirname(config), concerns: (path: string) => path === config },
    ];
    if (this.closed) return;
    const onChange = (): void => void (this.soon ??= setTimeout(() => void this.read(), PAUSE_MS));
    this.watches = places.map((place) => watchFolder({ ...place, onChange }, (error) => this.log(error)));
    await Promise.all(this.watches.map(({ ready }) => ready));
    await this.read();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.soon);
    clearTimeout(this.atReset);
    await Promise.all(this.watches.map((watch) => watch.close()));
  }

  private async read(): Promise<void> {
    const { host, editor } = this;
    clearTimeout(this.soon);
    this.soon = undefined;
    try {
      const quotas = await readQuotas({ host, config: await loadConfig(host) });
      if (this.closed) return;
      const views = quotas.map(quotaView);
      const json = JSON.stringify(views);
      if (json !== this.published) void editor.quotaChanged(views);
      this.published = json;
      // A full window is past warning of, and a limit has a notification of its own.
      for (const warning of claimQuotaWarnings(host, quotas))
        if (warning.usedPercent < 100) void editor.quotaLow(warning);
      const waits = views.flatMap(({ windows }) => windows.map(({ resetsAt }) => Date.parse(resetsAt) - Date.now()));
      clearTimeout(this.atReset);
      if (waits.length > 0) this.atReset = setTimeout(() => void this.read(), Math.min(LONGEST_WAIT_MS, ...waits));
    } catch (error) {
      // The sidebar already names a broken config.
      if (!hasCode(error, 'bad-config')) this.log(error);
    }
  }

  private log(error: unknown): void {
    void this.editor.log('error', `The quota could not be read: ${messageOf(error)}`);
  }
}
