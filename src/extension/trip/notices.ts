import type { SelfWaking } from '../../core/app/set-up/self-waking';
import type { QuotaWarning } from '../../core/handoff/quota';
import { STANDINGS } from '../../protocol/headline';
import { countdown } from '../../protocol/time';
import type { Services } from '../services';
import { setting, turnOff } from '../settings';
import { command, notify } from '../ui/messages';
import type { HandBackNotice } from './calls';
import { handBack, showNote } from './hand-back';
import { setUp } from './set-up';

export async function offerHandBack(
  services: Services,
  { dir, home, holder, standing }: HandBackNotice,
): Promise<void> {
  const { folders, reporter } = services;
  const message = `${home} can work again${folders.whereabouts(dir)}. ${holder} ${STANDINGS[standing]}.`;
  reporter.log.info(message);
  if (!setting('notifyOnLimit')) return;
  await notify('Information', message, {
    [`Hand back to ${home}`]: () => handBack(services, dir),
    'Show the note': () => showNote(services, dir),
  });
}

export async function offerHooks(services: Services, dir: string, { warning, remedy }: SelfWaking): Promise<void> {
  if (!setting('offerHooks')) return;
  await notify('Warning', `${warning} Relay's hooks would hold it.`, {
    'Install hooks…': () => setUp(services, dir, remedy),
    "Don't ask again": () => turnOff('offerHooks'),
  });
}

export async function warnOfQuota({ reporter }: Services, quota: QuotaWarning): Promise<void> {
  const { label, usedPercent, window, resetsAt } = quota;
  const message = `${label} has used ${Math.floor(usedPercent)}% of its ${window} quota. It resets in ${countdown(resetsAt, Date.now())}.`;
  reporter.log.info(message);
  if (setting('notifyOnLimit'))
    await notify('Information', message, { 'Change threshold': command('relay.openConfig') });
}
