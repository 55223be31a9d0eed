import type { Text, ToolTurn, Turn } from '../../session/digest/digest';
import type { Outcome } from '../../session/events';
import { statePath } from '../../system/host';
import { keepEnds, preview } from '../../system/text';
import { code, fenced, item, labelled, shrinking, type Item, type Material, type Section } from '../section';
import { subjectOf } from '../snapshot';

const OUTCOME: Record<Outcome, string> = {
  ok: '',
  failed: ' failed',
  rejected: ' was rejected by the user',
  stopped: ' was stopped, outcome unknown',
  unknown: ': outcome unknown',
};

/** `alone` is for the raw template, where no other section holds the user's words or an error's text. */
export function conversationSection(material: Material, turns: number, alone: boolean): Section {
  const { context, capture } = material;
  const ownState = statePath(context.host, 'projects');
  const recent = (turns === 0 ? [] : capture.digest.recent.slice(-turns)).filter(
    // Reading an earlier brief is no part of the work, and its text must not be nested in this one.
    (turn) => turn.role !== 'tool' || !turn.subject.text.includes(ownState),
  );
  const items = recent.map((turn, index) => {
    const age = recent.length - 1 - index;
    return turnItem(material, turn, 20 + 65 * 0.82 ** age, alone);
  });
  return { title: 'Recent conversation', score: 85, floor: 4, items };
}

function turnItem(material: Material, turn: Turn, score: number, alone: boolean): Item {
  if (turn.role === 'tool') return toolItem(material, turn, score, alone);
  if (turn.role === 'agent') return spoken('- Agent:', turn, score);
  if (alone) return spoken('- User:', turn, score);
  return item(score, `- User (turn ${turn.turn}): ${preview(turn.text.text, 100)}`, turn.text);
}

function spoken(label: string, { text }: Text, score: number): Item {
  return shrinking(
    text,
    [
      [200, score],
      [900, score - 12],
      [Infinity, score - 28],
    ],
    (shown) => labelled(label, shown),
  );
}

function toolItem({ capture, context }: Material, turn: ToolTurn, score: number, alone: boolean): Item {
  const { outcome = 'unknown', output } = turn;
  const failure = capture.digest.runs.failures.find((each) => each.turn === turn.turn);
  const ending = failure?.cleared
    ? ' failed, and passed later'
    : turn.check && outcome === 'ok'
      ? ' passed'
      : OUTCOME[outcome];
  const line = `- ${turn.tool.text} ${code(keepEnds(subjectOf(capture, context.project, turn), 160))}${ending}`;
  const bare = { text: line, score: turn.type === 'look' ? score - 10 : score };
  // A failed command's output is under the open errors, or is out of date.
  const told = output?.text && (alone || outcome !== 'failed' || turn.type !== 'command');
  const shown = output?.text.includes('\n') ? `\n${fenced(output.text)}` : ` → ${code(output?.text ?? '')}`;
  return {
    forms: told ? [bare, { text: line + shown, score: score - 14 }] : [bare],
    sources: [turn.subject, turn.tool, output],
  };
}
