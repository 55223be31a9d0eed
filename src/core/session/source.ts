import type { Host } from '../system/host';
import type { Project } from '../system/project';
import type { Emit, Place, SessionEvent } from './events';
import type { Line } from './lines';

/** How one agent stores its sessions. */
export interface SessionSource {
  agent: string;
  /** The folder that holds all its sessions. It may not exist yet. */
  folder(host: Host): string;
  /** Cheap: it reads no conversation. With a project it may leave out files that cannot be that project's. */
  files(host: Host, project?: Project): SessionFile[];
  /** Whether a path under `folder` can be, or lead to, one of this project's sessions or their subagents' files. */
  mayConcern(host: Host, project: Project, path: string): boolean;
  /** Reads the start of a file. Undefined when it is not this agent's, or holds nothing yet. `id` picks one of many. */
  header(path: string, id?: string): SessionHeader | undefined;
  /** Loads the reader for one session, so that a run pays only for the formats that it meets. */
  reader(path: string): Promise<LineReader | WholeReader | PageReader>;
  /** Changes whenever the session may have. Only for a session that is not one file. */
  stamp?(path: string): string;
  /** Files of this session's subagents, in the same format. */
  subagentFiles?(session: Session, host: Host): string[];
  /** What the agent's process is doing, if one has this session open. */
  activity?(host: Host, session: Session): 'busy' | 'idle' | undefined;
}

export interface SessionFile {
  id: string;
  /** Its own file, or `FILE#ID` where one file holds many sessions. */
  path: string;
  modifiedMs: number;
  /** Set where listing it has already told its header. */
  header?: SessionHeader;
}

export interface SessionHeader {
  id?: string;
  /** The session that was chosen, in a file that holds many. */
  path?: string;
  /** The folder that the agent was started in. */
  cwd?: string;
  startedAt?: string;
  subagent?: boolean;
}

export interface Session extends SessionFile, Omit<SessionHeader, 'id' | 'path'> {
  source: SessionSource;
}

/** Reads a file that only grows, a record a line. Its state is saved between reads: plain JSON, and no session text. */
export interface LineReader<State = unknown> {
  start(path: string): State;
  read(state: State, line: Line, emit: Emit): void;
  /** Runs after the last line, for what the agent keeps beside the file. */
  finish?(state: State, path: string, emit: Emit): void;
}

/** Reads a session that is rewritten in place or compressed, and so is read from its start after each change. */
export interface WholeReader {
  /** Adds to `skipped` the turns that are too long to read. */
  readWhole(path: string, skipped: number[]): Iterable<Placed>;
}

/** Reads a session whose newest records still change, while the older ones stand. A mark is plain JSON. */
export interface PageReader<Mark = unknown> {
  /** Undefined when what came before the mark has changed after all. */
  readPage(path: string, after: Mark | undefined): Page<Mark> | undefined;
}

export interface Page<Mark> {
  settled: Placed[];
  /** Where `settled` ends. */
  mark: Mark | undefined;
  /** Only on the last page: the rest, which the next read gives again. */
  open?: Placed[];
}

export type Placed = [event: SessionEvent, place: Place];

/** Parts `FILE#ID`. The id is undefined for a plain path. */
export function splitSessionPath(path: string): { file: string; id?: string } {
  const [, file = path, id] = /^(.+\.db)#([\w-]+)$/.exec(path) ?? [];
  return { file, id };
}
