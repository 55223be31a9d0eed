import type { FileChange } from '../session/digest/work';
import type { Passage } from '../session/passage';
import { pathWithin, type Project } from '../system/project';
import type { Capture } from './capture';
import type { FileStatus } from './git-status';
import type { Leg, Said } from './lineage';

/** The readings of a capture that the brief and the views share. */

export type FromLeg<Fact> = Fact & { leg: Leg };

export function across<Fact>({ legs }: Capture, pick: (leg: Leg) => Fact[]): FromLeg<Fact>[] {
  return legs.flatMap((leg) => pick(leg).map((fact) => ({ ...fact, leg })));
}

export interface Task {
  goal?: FromLeg<Said>;
  /** The last real request, then what the user added to it. */
  latest: FromLeg<Said>[];
}

export function taskOf(capture: Capture): Task {
  const messages = across(capture, (leg) => leg.messages);
  const real = messages.filter(({ value }) => value > 0);
  const speaker = (real.findLast(({ leg }) => leg === capture.own) ?? real.at(-1) ?? messages.at(-1))?.leg;
  return {
    goal: real.find(({ goal }) => goal) ?? messages[0],
    latest: messages
      .filter(({ leg, latest }) => leg === speaker && latest)
      .sort((a, b) => (a.latest ?? 0) - (b.latest ?? 0)),
  };
}

export function todosOf(capture: Capture): Leg['todos'] {
  return newestFirst(capture).find(({ todos }) => todos.length > 0)?.todos ?? [];
}

/** Newest first. An earlier agent's failure stays open until a later one runs the same command. */
export function openFailures(capture: Capture): FromLeg<Leg['failures'][number]>[] {
  const rerun = new Set<string>();
  return newestFirst(capture).flatMap((leg) => {
    const open = leg.failures.filter(({ key }) => !rerun.has(key)).map((failure) => ({ ...failure, leg }));
    for (const key of [...leg.passes, ...leg.failures.map(({ key }) => key)]) rerun.add(key);
    return open;
  });
}

export function newestFirst({ legs, own }: Capture): Leg[] {
  return own ? [own, ...legs.filter((leg) => leg !== own).reverse()] : [];
}

export interface ChangedFile {
  /** Relative to the project's root, unless it lies outside. */
  path: string;
  outside: boolean;
  source: Passage;
  edit?: FileChange;
  status?: FileStatus | 'committed';
}

/** From tool calls and git together, newest edit first. */
export function changedFiles(capture: Capture, project: Project): ChangedFile[] {
  const { digest, subagentEdits, git } = capture;
  const files = new Map<string, ChangedFile>();
  const edits = [...Object.values(digest.work.files), ...subagentEdits].filter(({ edits }) => edits > 0);
  for (const edit of edits.sort((a, b) => Date.parse(b.at ?? '') - Date.parse(a.at ?? '') || b.turn - a.turn)) {
    const inside = projectPath(capture, project, edit.path.text);
    const path = inside ?? edit.path.text;
    if (!files.has(path)) files.set(path, { path, outside: inside === undefined, source: edit.path, edit });
  }
  if (!git?.ok) return [...files.values()];
  const note = (source: Passage, status: ChangedFile['status']): void => {
    // Git names a new folder in place of the files in it.
    const held = source.text.endsWith('/')
      ? [...files.values()].filter(({ path }) => path.startsWith(source.text))
      : [];
    const file = files.get(source.text) ?? { path: source.text, outside: false, source };
    files.set(file.path, file);
    for (const each of [file, ...held]) each.status ??= status;
  };
  for (const { path, status } of git.uncommitted) note(path, status);
  for (const path of git.committed) note(path, 'committed');
  return [...files.values()];
}

/** The session's own folder counts too, since a transcript may come from another checkout. */
export function projectPath({ session }: Capture, project: Project, path: string): string | undefined {
  return pathWithin(project.root, path) ?? (session?.cwd ? pathWithin(session.cwd, path) : undefined);
}

/** The project's files that changed after a run. A subagent's turns are counted in its own file, so times decide. */
export function editedSince(files: ChangedFile[], run: { turn: number; at?: string }): ChangedFile[] {
  return files.filter(
    ({ edit, outside }) =>
      edit && !outside && (edit.by === 'subagent' ? (edit.at ?? '') > (run.at ?? '') : edit.turn > run.turn),
  );
}
