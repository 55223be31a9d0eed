import { errorLines } from '../../session/digest/error-lines';
import type { Run } from '../../session/digest/runs';
import type { Call } from '../../session/digest/work';
import { capped, keepEnds, keepHead, oneLine } from '../../system/text';
import { editedSince, openFailures, projectPath, todosOf, type ChangedFile } from '../facts';
import {
  code,
  fenced,
  item,
  shrinking,
  turnName,
  withSources,
  type Item,
  type Material,
  type Section,
} from '../section';
import { subjectOf } from '../snapshot';

const MAX_NAMED_FILES = 6;

export function stopSection(material: Material): Section {
  const { context, capture, files } = material;
  const { outline, work, recent, runs, requestTurn } = capture.digest;
  const items: Item[] = [];
  const active = todosOf(capture).find(({ status }) => status === 'in_progress');
  if (active) items.push(item(94, `- Step in flight: ${active.text.text}`, active.text));

  const pending = work.pending.filter(
    ({ type, bySubagent }) => type !== 'bookkeeping' && type !== 'look' && !bySubagent,
  );
  for (const call of pending.filter(({ turn }) => turn >= requestTurn).slice(-5))
    items.push(pendingItem(material, call));

  const last = recent.at(-1);
  const statement = recent.findLast(({ role }) => role === 'agent');
  if (last?.role === 'user')
    items.push(item(96, `- Nothing was done yet about the user's last message (turn ${last.turn}).`));
  if (last?.role === 'tool' && last.outcome === 'stopped') {
    const subject = code(keepEnds(subjectOf(capture, context.project, last), 160));
    items.push(item(96, `- ${last.tool.text} ${subject} was stopped before it ended: outcome unknown.`, last.subject));
  }
  if (statement?.role === 'agent' && statement.turn > requestTurn) {
    const said = (text: string): string => `- The agent last said (turn ${statement.turn}): ${oneLine(text)}`;
    items.push(
      shrinking(
        statement.text,
        [
          [160, 88],
          [400, 72],
        ],
        said,
      ),
    );
  }

  if (outline.phase !== 'answered') {
    const checked = [...runs.passes, ...runs.failures].reduce<Pick<Run, 'turn' | 'at'>>(
      (newest, run) => (run.turn > newest.turn ? run : newest),
      { turn: requestTurn, at: outline.lastAt },
    );
    const unchecked = editedSince(files, checked);
    if (unchecked.length > 0)
      items.push(fileList(93, '- Edited just before the stop, so possibly half done:', unchecked));
  }
  for (const { path, failedAt = 0 } of Object.values(work.files)) {
    if (failedAt <= requestTurn) continue;
    const name = code(projectPath(capture, context.project, path.text) ?? path.text);
    items.push(item(90, `- An edit of ${name} failed (turn ${failedAt}) and was not made again.`, path));
  }
  return { title: 'Where it stopped', score: 95, floor: 5, items };
}

export function errorsSection({ capture, files }: Material): Section {
  const { runs } = capture.digest;
  const items = openFailures(capture).map(({ leg, turn, command, output }, index) => {
    const run = leg === capture.own && runs.failures.find((failure) => failure.turn === turn);
    const stale = run && editedSince(files, run).length > 0 ? '; not rerun since the last edit' : '';
    const doubtful = run && run.tests && stale && runs.passes.some((pass) => pass.tests && pass.turn > turn);
    const doubt = doubtful ? '; other tests have passed since, so it may be fixed' : '';
    const head = `${code(keepEnds(command.text, 200))} failed (${turnName(capture, leg, turn)}${stale}${doubt}):`;
    const score = Math.max(45, 97 - 12 * index);
    const shown = shrinking(
      output,
      [
        [280, score],
        [800, score - 10],
        [Infinity, score - 35],
      ],
      (text) => `${head}\n${fenced(text)}`,
      errorLines,
    );
    return withSources(shown, command);
  });
  return { title: 'Open errors', score: 95, floor: 10, items };
}

export function checksSection({ capture, files }: Material): Section {
  const items = capture.digest.runs.passes.toReversed().map((run, index) => {
    const unedited =
      (capture.digest.runs.lastDeed ?? 0) > run.turn ? 'later commands may have changed files' : 'nothing edited since';
    const currency = editedSince(files, run).length > 0 ? 'not rerun since the last edit' : unedited;
    const text = `- ${code(keepEnds(run.command.text, 140))} passed (turn ${run.turn}); ${currency}.`;
    return item(78 - 10 * index, text, run.command);
  });
  return { title: 'Checks that passed', score: 78, floor: 2, items };
}

function pendingItem({ capture, context }: Material, call: Call): Item {
  const subject = keepHead(subjectOf(capture, context.project, call), 300);
  const text =
    call.type === 'ask'
      ? `- The agent was waiting for the user: ${subject}`
      : `- ${call.tool.text} ${code(subject)} was started and has no result: outcome unknown.`;
  return item(97, text, call.subject, call.tool);
}

function fileList(score: number, label: string, files: ChangedFile[]): Item {
  const named = files.slice(0, MAX_NAMED_FILES);
  const paths = files.map(({ path }) => path);
  const text = `${label} ${capped(paths, MAX_NAMED_FILES).join(', ')}`;
  return item(score, text, ...named.map(({ source }) => source));
}
