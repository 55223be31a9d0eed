import type { MessagePort, Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { RelayError, type ErrorCode } from '../core/system/errors';

/** birpc carries a thrown error in `e`. Cloning it would drop its code, so that travels beside it. */
interface Envelope {
  e?: unknown;
  code?: ErrorCode;
}

export type Call = (...args: unknown[]) => unknown;

/**
 * Joins the two threads. A side's `calls` need the connection, so they are asked for later, and `otherwise` supplies any
 * that they lack. No call times out, since some last as long as an agent's terminal.
 */
export function connect<Remote extends object, Local extends object>(
  port: Worker | MessagePort,
  calls: () => Partial<Local>,
  otherwise?: (name: string) => Call,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>({} as Local, {
    resolver: (name) => (calls()[name as keyof Local] as Call | undefined) ?? otherwise?.(name),
    post: (message) => port.postMessage(message, []),
    on: (receive) => void port.on('message', receive),
    serialize: (message: Envelope) =>
      message.e instanceof RelayError ? { ...message, code: message.e.code } : message,
    deserialize: ({ code, ...message }: Envelope) =>
      code && message.e instanceof Error ? { ...message, e: new RelayError(code, message.e.message) } : message,
    timeout: -1,
  });
}
