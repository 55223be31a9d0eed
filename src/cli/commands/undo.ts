import { planUndo, undo } from '../../core/handoff/checkpoint/undo';
import { redactData } from '../../core/secrets/redact-data';
import { RelayError } from '../../core/system/errors';
import { plural } from '../../core/system/text';
import { changeTable } from '../changes';
import { EXIT, isAttended, type Run } from '../invocation';
import { localTime, print, printJson, tell } from '../output';
import { openSubject } from '../subject';

export const run: Run<{ dryRun?: boolean; yes?: boolean }> = async (flags, [id]) => {
  const { context } = await openSubject(flags);
  const plan = await planUndo(context, id);
  const { base, warnings } = plan;
  const changes = await redactData(context.scanner, plan.changes);
  const files = plural(changes.length, 'file');
  if (changes.length === 0) tell(`Nothing has changed since ${localTime(base.at)}.`);
  else if (!flags.json) print(changeTable(changes));
  for (const warning of warnings) tell(warning);
  const goesOn = changes.length > 0 && !flags.dryRun;
  if (goesOn && !flags.yes) {
    if (!isAttended()) throw new RelayError('usage', `Nothing was changed. Add --yes to put ${files} back.`);
    const { agree } = await import('../prompts');
    if (!(await agree(`Put ${files} back as of ${localTime(base.at)}?`, 'Undo'))) return EXIT.failed;
  }
  const backup = goesOn ? await undo(context, plan) : undefined;
  if (flags.json) printJson({ checkpoint: base.id, files: changes, warnings, backup });
  if (backup) tell(`Put ${files} back. To undo this: relay undo ${backup}`);
  return EXIT.done;
};
