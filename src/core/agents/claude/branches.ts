import { asText, type Fields } from '../../system/json';

/**
 * Finds rewinds in one forward pass. Claude writes nothing at a rewind; the next prompt just takes the parent that an
 * earlier prompt had. Other forks, such as parallel tool results, undo nothing, so only prompts are tracked.
 */
export interface Branches {
  prompts: { turn: number; id?: string; follows: (string | null)[] }[];
  /** The newest reply that no prompt has followed yet. A resumed session can hang its prompt straight off it. */
  lastReply?: string;
  /** Without links between records, a null parent says nothing. */
  linked?: boolean;
}

const MAX_PROMPTS = 100;

export function startBranches(): Branches {
  return { prompts: [] };
}

/** Only what a person `typed` can follow a rewind. */
export function takePrompt(
  branches: Branches,
  record: Fields,
  turn: number,
  typed: boolean,
): 'next' | 'repeat' | { replaces: number } {
  const { prompts, lastReply, linked } = branches;
  const id = asText(record.uuid);
  if (id !== undefined && prompts.some((prompt) => prompt.id === id)) return 'repeat';

  const parent = record.parentUuid === null ? null : asText(record.parentUuid);
  const comparable = typed && parent !== undefined && (parent !== null || linked);
  const index = comparable ? prompts.findIndex(({ follows }) => follows.includes(parent)) : -1;
  const [replaced] = index < 0 ? [] : prompts.splice(index);
  const follows = replaced?.follows ?? [...new Set([parent, lastReply])].filter((value) => value !== undefined);
  if (prompts.push({ turn, id, follows }) > MAX_PROMPTS) prompts.shift();
  branches.lastReply = undefined;
  return replaced ? { replaces: replaced.turn } : 'next';
}
