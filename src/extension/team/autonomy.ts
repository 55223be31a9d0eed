import type { Services } from '../services';
import { showChangeSet } from '../trip/changes';
import { ask, command, confirmQuietly, notify } from '../ui/messages';
import { withCancel } from '../ui/progress';
import { closeTabs } from '../ui/tabs';

/** The user's side of what the team does unasked. */

const PATCH_TITLE = "A Worker's Patch";

export async function investigate({ core }: Services, dir: string): Promise<void> {
  const result = await withCancel(core, 'Investigating', (work) => core.investigate(dir, work));
  if (!result) return;
  await notify(result.passed ? 'Information' : 'Warning', result.summary, {
    'Show the advice': command('relay.team.open', result.id),
  });
}

export async function showPatch({ core }: Services, dir: string, id: string): Promise<void> {
  await showChangeSet(dir, await core.previewPatch(dir, id), PATCH_TITLE);
}

export async function applyPatch(services: Services, dir: string, id: string): Promise<void> {
  await closePatch(services, dir, id, 'apply');
  confirmQuietly('Applied the patch. Nothing was staged or committed');
}

export async function discardPatch(services: Services, dir: string, id: string): Promise<void> {
  await ask('Warning', 'Discard this patch?', 'It cannot be brought back. Your files stay as they are.', {
    Discard: () => closePatch(services, dir, id, 'discard'),
  });
}

/** Its diff goes too, since it would look like a change that still waits. */
async function closePatch({ core }: Services, dir: string, id: string, how: 'apply' | 'discard'): Promise<void> {
  await core.closePatch(dir, id, how);
  await closeTabs(({ label }) => label.startsWith(PATCH_TITLE));
}
