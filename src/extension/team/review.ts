import { plural } from '../../core/system/text';
import type { Services } from '../services';
import { command, notify } from '../ui/messages';
import { withCancel } from '../ui/progress';

const SEVERITIES = { high: 'Error', medium: 'Warning', low: 'Information' } as const;

/** The findings stay in the Problems panel until the next review, or until they are cleared. */
export async function review({ core, documents, teams }: Services, dir: string): Promise<void> {
  const outcome = await withCancel(core, 'Reviewing your changes', (work) => core.reviewChanges(dir, work));
  if (!outcome) return;
  const { findings, answers, summary, isComplete } = outcome;
  teams.showFindings(
    findings.map(({ file, line, text, severity, agent }) => ({
      file,
      line,
      message: text,
      severity: SEVERITIES[severity],
      source: `${agent} review`,
    })),
  );
  if (findings.length > 0) await command('workbench.panel.markers.view.focus')();
  const found = findings.length > 0 ? `${plural(findings.length, 'finding')}. ` : '';
  await notify(isComplete ? 'Information' : 'Warning', found + summary, {
    'Show whole answers': !!answers && (() => documents.show('Review.md', answers)),
    'Clear findings': findings.length > 0 && command('relay.team.clearFindings'),
  });
}
