import * as vscode from 'vscode';
import { hasReset, limitDetail, limitTitle, timeLeft } from '../protocol/limit';
import type { LimitNotice, Sent } from './calls';
import type { Services } from './services';
import { setting } from './settings';
import { ask, command, notify } from './ui/messages';

/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** What Relay says without being asked. */
export class Notices implements vscode.Disposable {
  private readonly reminders = new Map<string, NodeJS.Timeout>();

  constructor(private readonly services: Services) {}

  async limitHit(notice: LimitNotice): Promise<void> {
    const { folders, handoffs, previews, reporter } = this.services;
    const { dir, transcript, agent, limit } = notice;
    const subject = { dir, transcript };
    const { isTrusted } = vscode.workspace;
    const folder = folders.get(dir);
    const message = `${this.headline(notice)} ${limitDetail(limit, Date.now())}`;
    reporter.log.info(message);
    folders.choose(undefined);
    if (!folder || !setting('notifyOnLimit')) return;
    await notify('Warning', message, {
      'Hand off': isTrusted && this.unlessMoot(notice, () => handoffs.send(previews.requestFor(subject))),
      'Trust to hand off': !isTrusted && command('relay.manageTrust'),
      Preview: () => previews.open(subject),
      Wait: () => this.remindAtReset(notice),
      'Always…':
        notice.mayAutomate &&
        (() => {
          const limited = this.news(notice) ? undefined : { request: previews.requestFor(subject), agent };
          return handoffs.askForAlways(folder, limited);
        }),
    });
  }

  /** Not a notification, which would cover the agent's question and could not be taken back once it replies. */
  async agentWaiting(dir: string): Promise<void> {
    const { folders, terminals } = this.services;
    folders.choose(undefined);
    terminals.showLatest(dir, { preserveFocus: true });
    await vscode.commands.executeCommand('relay.session.focus', { preserveFocus: true });
  }

  async handedOffUnasked(notice: LimitNotice, sent: Sent): Promise<void> {
    const { core, folders, handoffs } = this.services;
    const { dir, transcript } = notice;
    const summary = `${this.headline(notice)} ${sent.summary} ${sent.caveat ?? ''}`.trim();
    await handoffs.conclude({ dir, transcript }, { ...sent, summary });
    if (sent.outcome !== 'taken') return;
    await notify('Information', summary, {
      'Show details': command('relay.session.focus'),
      'Ask next time': !!folders.get(dir)?.automatic.length && (() => core.consent(dir, [])),
    });
  }

  dispose(): void {
    for (const timer of this.reminders.values()) clearTimeout(timer);
  }

  /** VS Code cannot take a notification back, so its button may be pressed hours after the limit. */
  private unlessMoot(notice: LimitNotice, handOff: () => Promise<void>): () => Promise<void> {
    return () => {
      const news = this.news(notice);
      return news ? ask('Warning', 'Hand off now?', news, { 'Hand off anyway': handOff }) : handOff();
    };
  }

  /** What has put a notice out of date. Of an agent that took the work, the handoff itself warns. */
  private news({ dir, transcript, agent }: LimitNotice): string | undefined {
    const { session, holder } = this.services.folders.get(dir) ?? {};
    if (holder) return undefined;
    if (session?.transcript !== transcript) return 'Another session has worked here since that limit.';
    return session?.limit && !hasReset(session.limit, Date.now()) ? undefined : `${agent} is no longer limited.`;
  }

  private headline({ dir, agent, limit }: LimitNotice): string {
    return `${limitTitle(agent, limit)}${this.services.folders.whereabouts(dir)}.`;
  }

  private remindAtReset({ dir, agent, limit }: LimitNotice): void {
    const left = timeLeft(limit, Date.now());
    if (left === undefined || left <= 0 || left > LONGEST_TIMER_MS) return;
    const remind = (): void => {
      const { session, holder } = this.services.folders.get(dir) ?? {};
      const stillWaiting = !holder && session?.limit?.resetsAt === limit.resetsAt;
      if (stillWaiting) void notify('Information', `The limit has reset, so ${agent} can work again.`);
    };
    clearTimeout(this.reminders.get(dir));
    this.reminders.set(dir, setTimeout(remind, left));
  }
}
