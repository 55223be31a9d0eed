import type { MonitorState } from '../../core/app/monitor';
import { firstAvailable } from '../../core/handoff/roster';

/** Finds the agent that a handoff would try first. Checking agents can start programs, so it is done once for a limit. */
export class LookAhead {
  private next?: { key: string; label?: string };

  constructor(private readonly onChange: () => void) {}

  get label(): string | undefined {
    return this.next?.label;
  }

  async follow({ context, capture, lastHandoff }: MonitorState): Promise<void> {
    const limit = context.trusted && capture?.digest.outline.limit;
    if (!limit) {
      this.next = undefined;
      return;
    }
    const key = JSON.stringify([limit, context.config, context.apiKeys, lastHandoff?.outcome]);
    if (this.next?.key === key) return;
    const next: LookAhead['next'] = (this.next = { key });
    next.label = (await firstAvailable(context, {}, capture.session?.source.agent))?.agent.label;
    this.onChange();
  }
}
