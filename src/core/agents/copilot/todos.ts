import { dirname, join } from 'node:path';
import { withSnapshot } from '../../session/database/snapshot';
import { tablesIn } from '../../session/database/table';
import { todoStatus, type TodoItem } from '../../session/events';
import { asText } from '../../system/json';

/** The model keeps its list with SQL, in a database beside the events. */
export function readStoredTodos(eventsFile: string): TodoItem[] | undefined {
  try {
    const database = join(dirname(eventsFile), 'session.db');
    const rows = withSnapshot(database, (snapshot) => tablesIn(snapshot)('todos')?.rows(['title', 'status']));
    return rows?.map(({ title, status }) => ({
      text: `${asText(title) ?? ''}${status === 'blocked' ? ' (blocked)' : ''}`,
      status: todoStatus(status === 'done' ? 'completed' : status),
    }));
  } catch {
    // A copied transcript has no database, and the model is free to drop the table. Its SQL still shows as calls.
    return undefined;
  }
}

/** Earlier versions keep the list as Markdown. */
export function todosInChecklist(markdown: string): TodoItem[] {
  const items = markdown.matchAll(/^\s*(?:[-*]|\d+\.) \[(.)\] (.+)/gm);
  return [...items].map(([, mark = '', text = '']) => ({ text, status: /x/i.test(mark) ? 'completed' : 'pending' }));
}
