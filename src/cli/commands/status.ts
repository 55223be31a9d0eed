import { labelOf } from '../../core/agents/registry';
import { captureOrFail, type SessionChoice } from '../../core/brief/capture';
import { snapshotOf, type Snapshot } from '../../core/brief/snapshot';
import { readQuotas, type Quota } from '../../core/handoff/quota';
import { readTrips, type Trip } from '../../core/handoff/trip/trips';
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
  else print(describe(snapshot, quotas, readTrips(context)[0], context.host.now().getTime()));
  return EXIT.done;
};

function describe(snapshot: Snapshot, quotas: Quota[], trip: Trip | undefined, now: number): string {
  const { session, limit, fault, task, goal, git, errors } = snapshot;
  const line = (text: string): string => preview(text, 200);
  const some = (items: string[]): string[] => capped(items, MAX_ITEMS);
  const active = session?.lastActivity ? `, last active ${localTime(session.lastActivity)}` : '';
  const away = tripLines(trip, session?.id);
  const advice =
    away.length > 0 && trip?.home?.session === session?.id ? '' : ' Run "relay handoff" to carry on elsewhere.';
  const blocks: [string, string[]][] = [
    ['Session', [`${labelOf(session?.agent ?? '')} ${line(session?.id ?? '')}: ${PHASES[snapshot.phase]}${active}`]],
    ['Limit', limit ? [paint('yellow', limit.message), resetLine(limit, now, advice)] : []],
    ['Handed off', away],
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

/** Only for a session that is part of the trip, since one that is never handed back stays open. */
function tripLines(trip: Trip | undefined, session: string | undefined): string[] {
  const last = trip?.stints.at(-1)?.step;
  if (!last || !trip.home || trip.returned) return [];
  if (trip.home.session !== session && !trip.stints.some(({ step }) => step.session === session)) return [];
  return [
    `From ${labelOf(trip.home.agent)} to ${labelOf(last.agent)}, at ${localTime(last.at)}.`,
    '"relay resume" tells what has happened since, and "relay resume --hand-back" gives the work back.',
  ];
}

function quotaLine({ label, windows, readAt }: Quota, now: number): string {
  const meters = windows.map(({ window, usedPercent, resetsAt, low }) => {
    const meter = `${window} ${Math.floor(usedPercent)}% used, resets in ${span(Date.parse(resetsAt) - now)}`;
    return low ? paint('yellow', meter) : meter;
  });
  return `${label}: ${meters.join('; ')} (read ${ago(readAt, now)})`;
}

function resetLine({ kind, resetsAt }: NonNullable<Snapshot['limit']>, now: number, advice: string): string {
  if (!resetsAt) return `A ${kind} limit, with no reset time.${advice}`;
  const left = Date.parse(resetsAt) - now;
  if (left <= 0) return `It reset at ${localTime(resetsAt)}.`;
  return `Resets in ${span(left)} (${localTime(resetsAt)}).${advice}`;
}
