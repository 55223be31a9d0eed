import { preview } from '../../system/text';
import type { SessionEvent, TodoStatus } from '../events';
import { draft, type Passage } from '../passage';

/** The list as each of the last few requests left it, newest last, so that a rewind finds the one before. */
export type TodoHistory = { request: number; turn: number; items: Todo[] }[];

export interface Todo {
  id?: string;
  text: Passage;
  status: TodoStatus;
}

const MAX_VERSIONS = 4;
const MAX_TODOS = 100;

const todoLine = (text: string): string => preview(text, 400);

export function updateTodos(
  history: TodoHistory,
  event: Extract<SessionEvent, { kind: 'todos' | 'todo' }>,
  turn: number,
  request: number,
): void {
  const current = history.at(-1);
  const items =
    event.kind === 'todos'
      ? event.items.map(({ text, status }) => ({ text: draft(text, todoLine), status }))
      : withChange(current?.items ?? [], event);
  while (items.length > MAX_TODOS)
    items.splice(
      items.findIndex(({ status }) => status === 'completed'),
      1,
    );
  if (current?.request === request) history.pop();
  if (history.push({ request, turn, items }) > MAX_VERSIONS) history.shift();
}

function withChange(items: Todo[], { id, text, status }: Extract<SessionEvent, { kind: 'todo' }>): Todo[] {
  if (status === 'deleted') return items.filter((item) => item.id !== id);
  const old = items.find((item) => item.id === id);
  const passage = text === undefined ? old?.text : draft(text, todoLine);
  if (!passage) return [...items];
  const changed = { id, text: passage, status: status ?? old?.status ?? 'pending' };
  return old ? items.map((item) => (item === old ? changed : item)) : [...items, changed];
}
