import { refuseInAgentShell } from '../../core/app/agent-shell';
import { RelayError } from '../../core/system/errors';
import { keepHead, lines, plural } from '../../core/system/text';
import { memberLabel } from '../../core/team/pair/agents';
import type { Unread } from '../../core/team/inboxes';
import { findUnread, removeMail } from '../../core/team/mail/unread';
import { EXIT, type Run } from '../invocation';
import { localTime, print, table } from '../output';
import { printTeamJson, teamPlace, type TeamFlags } from './command';

const ACTIONS = ['list', 'show', 'remove', 'drain'];

export const run: Run<TeamFlags & { to?: string; apply?: boolean }> = async (flags, [action = 'list', ...ids]) => {
  if (!ACTIONS.includes(action)) throw new RelayError('usage', `Choose from ${ACTIONS.join(', ')}, not "${action}".`);
  if (action === 'remove' && ids.length === 0)
    throw new RelayError('usage', 'Name the messages to remove. "relay team inbox drain" takes them all.');
  const place = teamPlace(flags);
  const unread = await findUnread(place, { ids, to: flags.to?.trim().toLowerCase() });
  const changes = action === 'remove' || action === 'drain';
  const applied = changes && !!flags.apply;
  if (applied) refuseInAgentShell(place.host, `relay team inbox ${action}`);
  if (applied) removeMail(place, unread);

  const messages = unread.map(({ mail, state }) => ({ ...mail, state }));
  const count = plural(unread.length, 'message');
  const outcome = applied ? `Removed ${count}. The ledger keeps a copy.` : `Add --apply to remove ${count}.`;
  const shown = action === 'show' || action === 'drain' ? unread.map(inFull).join('\n\n') : listOf(unread);
  if (flags.json) printTeamJson(changes ? { applied, messages } : messages);
  else print(unread.length === 0 ? 'No message is unread.' : lines(shown, changes && `\n${outcome}`));
  return EXIT.done;
};

const kindOf = ({ mail }: Unread): string => (mail.type === 'task' ? mail.kind : mail.type);

function listOf(unread: Unread[]): string {
  const rows = unread.map((each) => {
    const { id, at, by, to, text } = each.mail;
    return [id, localTime(at), by, to, kindOf(each), each.state, keepHead(text, 200)];
  });
  return table(['Id', 'Sent', 'From', 'To', 'Kind', 'State', 'Text'], rows);
}

function inFull(unread: Unread): string {
  const { mail, state } = unread;
  return lines(
    `${mail.id}: ${kindOf(unread)} from ${memberLabel(mail.by)} to ${memberLabel(mail.to)}, ${localTime(mail.at)}, ${state}`,
    mail.text,
    mail.type === 'task' && mail.reason && `Reason: ${mail.reason}`,
    mail.type === 'task' && !!mail.files?.length && `Files: ${mail.files.join(', ')}`,
  );
}
