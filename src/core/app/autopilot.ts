import { existsSync } from 'node:fs';
import type { Context } from '../brief/context';
import type { ArtifactEntry } from '../ledger/team-entries';
import { hasCode } from '../system/errors';
import { worktreesFolder } from '../team/autonomy/folders';
import type { Seen } from '../team/autonomy/situation';
import { grantsIn, readPolicy } from '../team/rules/policy';
import type { Policy } from '../team/rules/switches';

export interface Piloting {
  /** Asks for another `review`. */
  refresh(): void;
  onDeed?(artifact: ArtifactEntry): void;
  onError(error: unknown): void;
}

/** No file changes when an agent has merely been quiet for long enough. A pass can run git, so they thin out while none does. */
const PASS_MS = { least: 3000, most: 60_000 };

/** The supervisor's part in the team's autonomy. With autonomy off it reads one small file, and sets no timer. */
export class Autopilot {
  private timer?: NodeJS.Timeout;
  private pass?: { policy: Policy; stop: AbortController; done: Promise<void> };
  private waitMs = PASS_MS.least;
  private isSwept = false;
  private closed = false;

  constructor(private readonly piloting: Piloting) {}

  /** Never throws, since a damaged policy must not stop a handoff. */
  review(context: Context, seen?: Seen): void {
    try {
      this.consider(context, seen);
    } catch (error) {
      this.pass?.stop.abort();
      this.piloting.onError(error);
    }
  }

  private consider(context: Context, seen?: Seen): void {
    const policy = readPolicy(context);
    const { policy: began, stop } = this.pass ?? {};
    // Taking a power back also ends what it started.
    if (began && grantsIn(policy, began).some((name) => name !== 'coordinator')) stop?.abort();
    // A review that the timer did not ask for means that something has changed.
    if ((this.pass ?? this.timer) && this.waitMs > PASS_MS.least) {
      this.waitMs = PASS_MS.least;
      if (this.timer) this.rest();
    }
    const sweeps = !this.isSwept && existsSync(worktreesFolder(context));
    if (this.closed || this.pass || this.timer || !(policy.autonomy || sweeps)) return;
    this.isSwept ||= sweeps;
    const controller = new AbortController();
    const done = this.run(context, sweeps, controller.signal, seen)
      .catch((error: unknown) => {
        if (!hasCode(error, 'busy')) this.piloting.onError(error);
      })
      .finally(() => {
        this.pass = undefined;
        this.rest();
      });
    this.pass = { policy, stop: controller, done };
  }

  private rest(): void {
    clearTimeout(this.timer);
    if (this.closed) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.waitMs = Math.min(2 * this.waitMs, PASS_MS.most);
      this.piloting.refresh();
    }, this.waitMs);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    this.pass?.stop.abort();
    await this.pass?.done;
  }

  private async run(context: Context, sweeps: boolean, signal: AbortSignal, seen?: Seen): Promise<void> {
    if (sweeps) await (await import('../team/autonomy/throwaway')).sweepThrowaways(context);
    const { runPass } = await import('../team/autonomy/scanner');
    for (const artifact of await runPass(context, signal, seen)) this.piloting.onDeed?.(artifact);
  }
}
