import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lastRecords } from '../../session/tail';
import { asText, type Fields } from '../../system/json';
import type { Setup } from '../agent';
import type { Home } from '../home';
import { ask } from '../programs';
import { statusesOf, statusFolder } from './source';

const NOT_TYPED =
  /^\s*(?:Your (?:claude\.ai )?usage limit has reset|Another Claude session sent a message|<(?:task-notification|(?:teammate|cross-session|agent)-message)\b)/;
/** Claude Code writes its transcript a tenth of a second behind. */
const FLUSH_MS = 250;
const INBOX_MS = 5000;

export const claudeHome: Home = {
  async isUnattended(prompt, transcript) {
    if (NOT_TYPED.test(prompt)) return true;
    if (!transcript || !existsSync(transcript)) return false;
    // The hook is not told a prompt's origin. A person's message is queued only during a turn; a peer's always is.
    await sleep(FLUSH_MS);
    const records = lastRecords(transcript);
    const stop = records.findLastIndex(({ type }) => type === 'assistant' || type === 'user');
    return (
      records[stop]?.isApiErrorMessage === true &&
      records.slice(stop).some(({ operation, content }) => operation === 'enqueue' && content === prompt)
    );
  },
  async deliver(delivery) {
    const [status] = statusesOf(delivery.host, delivery.session);
    if (!status)
      return existsSync(statusFolder(delivery.host)) || (await noneIsRunning(delivery)) ? 'closed' : 'unreachable';
    // Failing this, the hook still gives the note with the next prompt.
    const arrived = (await writeToInbox(status, delivery.text)) && (await delivery.arrives(INBOX_MS));
    return arrived ? 'arrived' : 'unreachable';
  },
};

/** Wakes the idle session that has this status, or joins its turn. False if the text could not be written. */
export async function writeToInbox(status: Fields | undefined, content: string): Promise<boolean> {
  const inbox = asText(status?.messagingSocketPath);
  if (!inbox) return false;
  // The prompt hook loads this file, and these would take a tenth of its time.
  const [{ connect }, { pipeline }] = await Promise.all([import('node:net'), import('node:stream/promises')]);
  const socket = connect(inbox);
  try {
    const line = `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`;
    await pipeline([line], socket, { signal: AbortSignal.timeout(INBOX_MS) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** Older versions keep no status files, so only the lack of any Claude shows that a session is closed. */
async function noneIsRunning({ host }: Setup): Promise<boolean> {
  const { ok, output } = await ask(host, { file: 'ps', args: ['-A', '-o', 'comm='] }, host.home);
  return ok && !/(?:^|\/)claude(?:\.exe)?$/m.test(output);
}
