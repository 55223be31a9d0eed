import { lines } from '../system/text';
import type { Mail } from './team-entries';

export const authorOf = (mail: Mail): string => (mail.type === 'task' && mail.author) || mail.by;

export function bodyOf(mail: Mail): string {
  if (mail.type !== 'task') return mail.text;
  return lines(
    mail.text,
    mail.reason && `${mail.kind === 'deliberation' ? 'Opening position' : 'Reason'}: ${mail.reason}`,
    !!mail.files?.length && `Files: ${mail.files.join(', ')}`,
  );
}
