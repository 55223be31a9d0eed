import { refuseInAgentShell } from '../../core/app/agent-shell';
import { applyPatch, discardPatch, findPatch, listPatches, patchText } from '../../core/team/autonomy/patches';
import { shownPatch } from '../changes';
import { EXIT, type Run } from '../invocation';
import { localTime, print, table, tell } from '../output';
import { printTeamJson, teamContext, type TeamFlags } from './command';

export const run: Run<TeamFlags> = async (flags, [action = 'list', id]) => {
  const context = await teamContext(flags);
  if (action === 'list') {
    const patches = listPatches(context.project);
    if (flags.json) printTeamJson(patches);
    else if (patches.length === 0) tell('No patch is waiting.');
    else
      print(
        table(
          ['Patch', 'Made'],
          patches.map((patch) => [patch.id, localTime(patch.at)]),
        ),
      );
    return EXIT.done;
  }
  const patch = findPatch(context.project, id);
  if (action === 'show') {
    const text = await patchText(context, patch);
    if (flags.json) printTeamJson({ ...patch, text });
    else print(shownPatch(text));
    return EXIT.done;
  }
  refuseInAgentShell(context.host, `relay team patch ${action}`);
  await (action === 'apply' ? applyPatch : discardPatch)(context, patch);
  if (flags.json) printTeamJson({ id: patch.id, action });
  else
    print(
      action === 'apply'
        ? `Applied patch ${patch.id}. Nothing was staged or committed.`
        : `Discarded patch ${patch.id}.`,
    );
  return EXIT.done;
};
