import * as vscode from 'vscode';
import { capped, plural } from '../core/system/text';
import type { BriefRequest, Core, Order, Sent, Stopped } from './calls';
import type { Previews } from './preview/previews';
import { ask, command, confirmQuietly, notify, type Buttons } from './ui/messages';
import type { Reporter } from './ui/reporter';

const FINDINGS_LISTED = 10;

/** Work that has stopped, and the label of the agent that it stopped in. */
interface Limited {
  request: BriefRequest;
  agent: string;
}

/** Takes the user from a click to a handoff, through whatever the core needs them to answer. */
export class Handoffs {
  private readonly lastOrders = new Map<string, Order>();

  constructor(
    private readonly core: Core,
    private readonly previews: Previews,
    private readonly reporter: Reporter,
  ) {}

  async send(order: Order): Promise<void> {
    const result = await this.core.send(order);
    if (result.outcome === 'busy') {
      const anyway = (): Promise<void> => this.send({ ...order, confirmed: true });
      return ask('Warning', 'Hand off now?', result.warning, { 'Hand off anyway': anyway });
    }
    if (result.outcome === 'blocked') {
      return this.askAboutSecrets(result, order, { 'Redact and send': () => this.send({ ...order, redact: true }) });
    }
    await this.conclude(order, result);
    if (result.outcome !== 'taken') return;
    await this.previews.close(order.dir, order.text);
    if (result.caveat) await notify('Warning', result.caveat);
  }

  retry(dir: string): Promise<void> {
    return this.send(this.lastOrders.get(dir) ?? { dir });
  }

  async copy(request: BriefRequest): Promise<void> {
    const result = await this.reporter.timed('Brief ready', () => this.core.clear(request));
    if (result.outcome === 'blocked') {
      return this.askAboutSecrets(result, request, {
        'Redact and copy': () => this.copy({ ...request, redact: true }),
      });
    }
    await vscode.env.clipboard.writeText(result.text);
    confirmQuietly(`Copied the brief (about ${result.tokens.toLocaleString()} tokens)`);
  }

  /** Work that is `limited` is the first to be handed off. */
  async askForAlways(folder: { dir: string; name: string }, limited?: Limited): Promise<void> {
    const agents = (await this.core.agents(folder.dir)).filter(
      ({ available, inPriority, label }) => available && inPriority && label !== limited?.agent,
    );
    if (agents.length === 0) {
      return notify('Warning', 'No other agent is available to hand off to.', {
        'Show agents': command('relay.agents'),
      });
    }
    const always = agents.map(({ id }) => id);
    const names = new Intl.ListFormat('en', { type: 'disjunction' }).format(agents.map(({ label }) => label));
    const detail = `When an agent hits a limit in ${folder.name}, Relay will send the brief, with secrets redacted, to ${names} without asking. It will use no other agent.`;
    await ask('Information', `Always hand off to ${names}?`, detail, {
      'Always hand off': () =>
        limited ? this.send({ ...limited.request, always, redact: true }) : this.core.consent(folder.dir, always),
    });
  }

  /** For the end of every chain, automatic or not. One that left nobody on the work is the one to retry. */
  async conclude(order: Order, { outcome, summary }: Sent): Promise<void> {
    this.reporter.log.info(summary);
    if (outcome === 'taken') this.lastOrders.delete(order.dir);
    else this.lastOrders.set(order.dir, { ...order, confirmed: false, always: undefined });
    if (outcome !== 'untaken') return;
    await notify('Warning', summary, {
      'Show details': command('relay.session.focus'),
      'Copy the brief': order.replay === undefined && (() => this.copy(order)),
    });
  }

  private askAboutSecrets({ findings }: Stopped, order: Order, buttons: Buttons): Promise<void> {
    const lines = capped(findings, FINDINGS_LISTED);
    const isNewBrief = order.text === undefined && order.replay === undefined;
    return ask('Warning', `The brief may hold a secret in ${plural(findings.length, 'place')}.`, lines.join('\n'), {
      ...buttons,
      Preview: isNewBrief && (() => this.previews.open(order)),
    });
  }
}
