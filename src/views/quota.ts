import type { Quota } from '../core/handoff/quota';
import type { QuotaView } from '../protocol/quota';

/** Without the reading's age, which would make each look differ from the last. */
export function quotaView({ label, readAt, windows }: Quota): QuotaView {
  return { label, readAt, windows };
}
