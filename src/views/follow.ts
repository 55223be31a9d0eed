/** Calls its argument whenever something may have changed. Gives a function that stops it. */
type Trigger = (onChange: () => void) => () => void;

export interface Following {
  /** For a change that the trigger does not see. */
  look: () => void;
  stop: () => void;
}

/** A busy pair appends many entries a second. */
const PAUSE_MS = 100;

/** Gives `onValue` the first reading, and each that differs from the last. `read` must not reject. */
export function follow<Value>(
  trigger: Trigger,
  read: () => Promise<Value>,
  onValue: (value: Value) => void,
): Following {
  const stopped = new AbortController();
  let last: string | undefined;
  let stale = false;
  let resting = true;
  const look = async (): Promise<void> => {
    stale = resting = false;
    const value = await read();
    if (stopped.signal.aborted) return;
    const json = JSON.stringify(value);
    if (json !== last) onValue(value);
    last = json;
    setTimeout(() => (stale && !stopped.signal.aborted ? void look() : (resting = true)), PAUSE_MS).unref();
  };
  const onChange = (): void => (resting ? void look() : void (stale = true));
  const stopTrigger = trigger(onChange);
  void look();
  return {
    look: onChange,
    stop() {
      stopped.abort();
      stopTrigger();
    },
  };
}
