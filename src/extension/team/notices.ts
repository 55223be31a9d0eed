import type { Services } from '../services';
import { setting, turnOff } from '../settings';
import { notify } from '../ui/messages';
import type { TeamNotice } from './calls';

export async function tellOfTeam(services: Services, dir: string, { kind, by, text }: TeamNotice): Promise<void> {
  const { folders, reporter, teams } = services;
  const message = `${by} ${kind === 'proposal' ? 'proposes to finish' : 'says'}${folders.whereabouts(dir)}: ${text}`;
  reporter.log.info(message);
  if (!setting('team.notify')) return;
  await notify('Information', message, {
    'Show team': () => {
      if (folders.current?.dir !== dir) folders.choose(dir);
      return teams.show();
    },
    "Don't show again": () => turnOff('team.notify'),
  });
}
