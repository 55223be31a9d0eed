import { messageOf } from '../core/system/errors';
import type { Caller } from './tool';

/** Runs a tool, and tells it afterwards whether its result went out. */
export async function withReceipt<Result>(
  cancelled: AbortSignal,
  run: (afterResult: Caller['afterResult']) => Promise<Result>,
): Promise<Result> {
  let then: ((written: boolean) => void) | undefined;
  const tell = (written: boolean): void => {
    try {
      then?.(written);
    } catch (error) {
      process.stderr.write(`relay: ${messageOf(error)}\n`);
    }
  };
  try {
    const result = await run((given) => (then = given));
    if (cancelled.aborted) tell(false);
    // The SDK writes a result in the same turn of the event loop, and an empty write ends after those before it.
    else if (then) setImmediate(() => process.stdout.write('', (error) => tell(!error)));
    return result;
  } catch (error) {
    tell(false);
    throw error;
  }
}

/** A client may signal as soon as it has a result. A handler runs only between turns, so the receipt comes first. */
export function endAfterReceipts(): void {
  for (const signal of ['SIGTERM', 'SIGINT'])
    process.once(signal, () => setImmediate(() => process.kill(process.pid, signal)));
}
