import type { Output } from '../agents/agent';
import { redact, type Scanner } from '../secrets/finding';

/** Enough of what came before to know a line for part of a private key. */
const CONTEXT_CHARACTERS = 16_384;
/** Text with no line end is not held for ever. */
const MAX_HELD_CHARACTERS = 2 ** 20;

/** Passes text on a whole line at a time, since a secret can be split across two writes. */
export function redactedOutput(scanner: Scanner, output: Output): Output & { passed(): Promise<void> } {
  let [before, held] = ['', ''];
  let passing = Promise.resolve();
  const pass = (length: number): void => {
    if (length === 0) return;
    const [text, from] = [before + held.slice(0, length), before.length];
    [before, held] = [text.slice(-CONTEXT_CHARACTERS), held.slice(length)];
    passing = passing.then(async () => output.write((await redact(scanner, text, from)).text));
  };
  return {
    write(piece) {
      held += piece;
      pass(held.length > MAX_HELD_CHARACTERS ? held.length : held.lastIndexOf('\n') + 1);
    },
    end() {
      pass(held.length);
      passing = passing.then(() => output.end());
    },
    passed: () => passing,
  };
}
