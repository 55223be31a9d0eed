import type { MonitorState } from '../../core/app/monitor';
import { unheldWaking } from '../../core/app/set-up/self-waking';
import type { AutomaticRequest } from '../../core/app/supervisor';
import { describeFinding } from '../../core/brief/brief';
import type { Capture } from '../../core/brief/capture';
import type { Context } from '../../core/brief/context';
import type { BriefOptions } from '../../core/brief/options';
import type { ChainRequest, Finished } from '../../core/handoff/chain';
import { claim, stoppageOf } from '../../core/handoff/claims';
import { grantConsent } from '../../core/handoff/consent';
import {
  busyWarning,
  handOff,
  type Blocked,
  type HandoffRequest,
  type HandoffResult,
} from '../../core/handoff/handoff';
import { findBrief, replay } from '../../core/handoff/replay';
import { messageOf, RelayError } from '../../core/system/errors';
import type { FolderView } from '../../protocol/dashboard';
import { activeSince, chainView, handoffView } from '../../views/handoff';
import { holderView } from '../../views/holder';
import type { Busy, Editor, Order, Sent, Stopped } from '../calls';
import type { TerminalLauncher } from './launcher';
import { LiveChain } from './live-chain';

/** Runs one folder's handoffs, one at a time. */
export class Dispatcher {
  private chain?: LiveChain;

  constructor(
    private readonly editor: Editor,
    private readonly dir: string,
    private readonly terminals: TerminalLauncher,
    private readonly brief: () => BriefOptions,
    private readonly onChange: () => void,
  ) {}

  async send(state: MonitorState, order: Order): Promise<Stopped | Busy | Sent> {
    const { context, capture } = state;
    const { to, text, always, native } = order;
    const objection = order.confirmed ? undefined : await this.objection(state);
    if (objection) return objection;
    const route = { to, only: always, secrets: order.redact ? ('redact' as const) : undefined };
    if (order.replay !== undefined || !capture) {
      const saved = findBrief(context, order.replay ?? '0');
      return this.run(true, (request) => replay(context, saved, { ...request, ...route }));
    }
    if (always) consentFromNow(context, capture, always);
    const options = { ...this.brief(), native };
    return this.run(true, (request) =>
      this.handOff(context, { ...request, ...route, capture, text, options, confirmedBusy: true }),
    );
  }

  async sendUnasked(context: Context, automatic: AutomaticRequest): Promise<Sent> {
    // An automatic request redacts, so secrets never stop it.
    return (await this.run(false, (request) =>
      this.handOff(context, { ...request, ...automatic, options: this.brief() }),
    )) as Sent;
  }

  steer(choice: 'wait' | 'next' | 'cancel' | 'dismiss'): void {
    if (choice !== 'dismiss') this.chain?.steer(choice);
    else if (!this.chain?.running) this.chain = undefined;
    this.onChange();
  }

  /** A success comes from the ledger, so that every window shows it. A failure is told where it happened. */
  view(state: MonitorState | undefined): Pick<FolderView, 'chain' | 'holder'> {
    const { chain } = this;
    if (chain?.running) return { chain: chainView(chain.steps, true) };
    const overtaken = state?.capture && activeSince(state.capture, chain?.endedMs ?? 0);
    const own = chain && !overtaken ? chainView(chain.steps, false) : undefined;
    return state ? handoffView(state, own, this.terminals.tenantPid) : { chain: own };
  }

  private async objection(state: MonitorState): Promise<Busy | undefined> {
    const { context, capture, trip } = state;
    const warning = capture && (await busyWarning(context, capture));
    if (warning) return { outcome: 'busy', warning };
    // A notification outlives its handoff, so a second click on it must not start a second agent unawares.
    const { step } = trip?.trip.stints.at(-1) ?? {};
    const occupied = this.terminals.tenantPid !== undefined;
    if (!step || step.session === capture?.session?.id || !(occupied || holderView(state))) return undefined;
    const standing = trip?.holder ? 'already has the work' : 'is still open';
    const consequence = occupied ? ' Relay will close its terminal before it starts another agent.' : '';
    return { outcome: 'busy', warning: `${step.label} ${standing}.${consequence}` };
  }

  /** The hooks are offered once another agent holds the work, so that the offer never keeps a handoff waiting. */
  private async handOff(context: Context, request: HandoffRequest): Promise<HandoffResult> {
    const result = await handOff(context, request);
    if (result.outcome === 'finished' && result.taker?.holds) {
      unheldWaking(context, request.capture).then(
        (waking) => waking && void this.editor.wakesUnheld(this.dir, waking),
        (error: unknown) => void this.editor.log('error', messageOf(error)),
      );
    }
    return result;
  }

  private async run(
    attended: boolean,
    start: (request: ChainRequest) => Promise<HandoffResult>,
  ): Promise<Stopped | Sent> {
    const earlier = this.chain;
    if (earlier?.running) throw new RelayError('under-way', 'A handoff is under way. Let it end, or cancel it.');
    const chain = (this.chain = new LiveChain());
    const onSteps = (): void => {
      const step = chain.steps.at(-1);
      if (step) void this.editor.log('info', `${step.label}: ${step.state}. ${step.reason ?? ''}`.trim());
      this.onChange();
    };
    const onWaiting = (): void => void this.editor.agentWaiting(this.dir);
    this.onChange();
    try {
      const launcher = this.terminals.forChain(attended);
      const result = await start({ ...chain.request(onSteps, attended ? onWaiting : undefined), launcher });
      if (result.outcome === 'busy') throw new RelayError('busy', result.warning);
      return result.outcome === 'blocked' ? stoppedBy(result) : sentAs(result, chain.cancelled);
    } finally {
      chain.endedMs = Date.now();
      if (chain.steps.length === 0) this.chain = earlier;
      this.onChange();
    }
  }
}

export function stoppedBy({ findings }: Blocked): Stopped {
  return { outcome: 'blocked', findings: findings.map(describeFinding) };
}

function sentAs({ taker, steps, caveat }: Finished, cancelled: boolean): Sent {
  if (taker?.state === 'advised') return { outcome: 'taken', summary: `${taker.label} gave its advice.` };
  if (taker) return { outcome: 'taken', summary: `Handed off to ${taker.label}.`, caveat };
  if (cancelled) return { outcome: 'cancelled', summary: 'The handoff was cancelled.' };
  const step = steps.findLast(({ state }) => state === 'failed') ?? steps[0];
  const why = step?.state === 'failed' ? `${step.label}: ${step.reason ?? 'failed.'}` : step?.reason;
  return { outcome: 'untaken', summary: `No agent took the work. ${why ?? 'The config names no other agent.'}` };
}

/** The limit is claimed first, or every window that saw the new consent would race to hand it off. */
function consentFromNow(context: Context, capture: Capture, agents: string[]): void {
  const stoppage = stoppageOf(capture);
  if (stoppage) claim(context, stoppage, 'handoff');
  grantConsent(context, agents);
}
