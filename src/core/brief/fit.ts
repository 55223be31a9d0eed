import type { Item, Section } from './section';
import { TokenCounts } from './token-counts';

export interface Fitted {
  section: Section;
  /** For each item, the index of the form that is shown, or -1. */
  levels: number[];
  tokens: number;
}

interface Step {
  fitted: Fitted;
  item: Item;
  index: number;
  level: number;
  score: number;
}

/** Floors keep every section alive in a crowded brief. Past this many tokens, score alone decides. */
const FLOOR_POOL = 3500;
/** No real text packs more into a token, so a longer form need not be counted to know that it is too long. */
const MAX_CHARACTERS_PER_TOKEN = 16;

export function headingOf({ title, intro }: Section): string {
  return `## ${title}${intro ? `\n${intro}` : ''}`;
}

/** Chooses a form for each item, within `budget` tokens: first a floor for each section, then the rest by score. */
export function fit(sections: Section[], budget: number, counts = new TokenCounts()): Fitted[] {
  const all = sections.map((section) => ({ section, levels: section.items.map(() => -1), tokens: 0 }));
  const steps = all.flatMap(stepsOf).sort((a, b) => b.score - a.score);
  const tokensOf = (text: string | undefined): number => (text === undefined ? 0 : counts.of(text) + 1);
  let room = budget;
  const take = ({ fitted, item: { forms }, index, level }: Step, limit: number): void => {
    const text = forms[level]?.text ?? '';
    if (fitted.levels[index] !== level - 1) return;
    const freed = tokensOf(forms[level - 1]?.text);
    if (text.length > (limit + freed) * MAX_CHARACTERS_PER_TOKEN) return;
    const cost = tokensOf(text) - freed + (fitted.tokens === 0 ? tokensOf(headingOf(fitted.section)) : 0);
    if (cost > limit) return;
    fitted.levels[index] = level;
    fitted.tokens += cost;
    room -= cost;
  };

  // The task comes before any floor: a brief without it is no brief.
  for (const step of steps) if (step.score > 100 && step.level === 0) take(step, room);
  for (const step of steps) if (step.fitted.tokens === 0 && step.fitted.section.floor > 0) take(step, room);
  const share = Math.min(budget, FLOOR_POOL) / (sections.reduce((sum, { floor }) => sum + floor, 0) || 1);
  for (const step of steps) take(step, Math.min(room, step.fitted.section.floor * share - step.fitted.tokens));
  for (const step of steps) take(step, room);
  return all;
}

function stepsOf(fitted: Fitted): Step[] {
  return fitted.section.items.flatMap((item, index) =>
    item.forms.map(({ score }, level) => ({ fitted, item, index, level, score })),
  );
}
