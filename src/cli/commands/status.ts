import { labelOf } from '../../core/agents/registry';
import { captureOrFail, type SessionChoice } from '../../core/brief/capture';
import { snapshotOf, type Snapshot } from '../../core/brief/snapshot';
import { readQuotas, type Quota } from '../../core/handoff/quota';
import { capped, plural, preview } from '../../core/system/text';
import { ago, span } from '../../protocol/time';
import { EXIT, type Run } from '../invocation';
import { localTime, paint, print, printJson } from '../output';
import { quotaJson, snapshotJson } from '../snapshot-json';
import { openSubject } from '../subject';

const PHASES: Record<Snapshot['phase'], string> = {
  working: 'in mid-turn',
  retrying: 'retrying a request',
  answered: 'idle',
  interrupted: 'interrupted',
  stopped: 'stopped',
};
const MARKS = { completed: '[x]', in_progress: '[~]', pending: '[ ]' };
const MAX_ITEMS = 8;

export const run: Run<SessionChoice> = async (flags) => {
  const { context, session } = await openSubject(flags);
  const [capture, quotas] = await Promise.all([
    captureOrFail(context, session, { diffSummary: flags.json === true }),
    readQuotas(context),
  ]);
  const snapshot = snapshotOf(capture, context.project);
  if (flags.json) printJson({ ...snapshotJson(context, snapshot), quota: quotas.map(quotaJson) });
  else print(describe(snapshot, quotas, context.host.now().getTime()));
  return EXIT.done;
};

function describe(snapshot: Snapshot, quotas: Quota[], now: number): string {
  const { session, limit, fault, task, goal, git, errors } = snapshot;
  const line = (text: string): string => preview(text, 200);
  const some = (items: string[]): string[] => capped(items, MAX_ITEMS);
  const active = session?.lastActivity ? `, last active ${localTime(session.lastActivity)}` : '';
  const blocks: [string, string[]][] = [
    ['Session', [`${labelOf(session?.agent ?? '')} ${line(session?.id ?? '')}: ${PHASES[snapshot.phase]}${active}`]],
    ['Limit', limit ? [paint('yellow', limit.message), resetLine(limit, now)] : []],
    ['Quota', quotas.map((quota) => quotaLine(quota, now))],
    ['Fault', fault ? [fault.message] : []],
    ['Goal', goal && goal !== task ? [line(goal)] : []],
    ['Task', task ? [line(task)] : []],
    ['Progress', snapshot.todos.map(({ text, status }) => `${MARKS[status]} ${line(text)}`)],
    ['Open error', errors.slice(0, 1).flatMap(({ command, output }) => [`$ ${command}`, ...some(output.split('\n'))])],
    ['Decisions', some(snapshot.decisions.toReversed().map(({ text }) => line(text)))],
    ['Git', git ? [`${git.branch}, ${plural(git.uncommittedCount, 'uncommitted path')}`] : []],
    ['Files', some(snapshot.files.map(({ path }) => path))],
  ];
  return blocks
    .flatMap(([title, lines]) =>
      lines.map((text, index) => paint('bold', (index === 0 ? title : '').padEnd(12)) + text),
    )
    .join('\n');
}

function quotaLine({ label, windows, readAt }: Quota, now: number): string {
  const meters = windows.map(({ window, usedPercent, resetsAt, low }) => {
    const meter = `${window} ${Math.floor(usedPercent)}% used, resets in ${span(Date.parse(resetsAt) - now)}`;
    return low ? paint('yellow', meter) : meter;
  });
  return `${label}: ${meters.join('; ')} (read ${ago(readAt, now)})`;
}

function resetLine({ kind, resetsAt }: NonNullable<Snapshot['limit']>, now: number): string {
  if (!resetsAt) return `A ${kind} limit, with no reset time. Run "relay handoff" to carry on elsewhere.`;
  const left = Date.parse(resetsAt) - now;
  if (left <= 0) return `It reset at ${localTime(resetsAt)}.`;
  return `Resets in ${span(left)} (${localTime(resetsAt)}). Run "relay handoff" to carry on elsewhere.`;
}
