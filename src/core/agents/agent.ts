import type { SessionSource } from '../session/source';
import type { AgentSettings } from '../system/config';
import type { Host } from '../system/host';
import type { Project } from '../system/project';
import type { Home } from './home';
import type { Importer } from './importer';
import type { Integration } from './integration';
import type { Live } from './live';
import type { ReadLimits } from './parts';
import type { Worker } from './worker';

export interface Agent {
  /** As written in the config and after --to. */
  id: string;
  label: string;
  /** Present when Relay can read its sessions. */
  source?: SessionSource;
  /** The ways to reach it, best first. The first that is available is used. */
  targets: readonly Target[];
  /** Present when work can be brought back into one of its sessions. */
  home?: () => Promise<Home>;
  /** Present when it can be one of the pair. */
  live?: () => Promise<Live>;
  /** Present when `relay setup` has something to install in it. */
  integration?: Integration;
  /** Present when it can take a whole conversation as a session of its own. */
  importer?: () => Promise<Importer>;
  /** Present when it can answer a prompt headless, and be kept from writing. */
  worker?: () => Promise<Worker>;
}

/** How an agent takes work over. */
export interface Target {
  /** What shows a pick-up: a model's reply in its session file, a good ending, or nothing. */
  proof: 'session' | 'exit' | 'none';
  /** Needs a terminal that a person can reach. */
  interactive: boolean;
  /** Present for a model's API, which advises and cannot edit. */
  api?(setup: Setup): Endpoint;
  /** A brief past these is handed over in several files, since the agent would cut one short. */
  readLimits?: ReadLimits;
  /** It does nothing useful yet, so it is tried only if the user chooses it. */
  isPlaceholder?(): boolean;
  /** Makes no paid call. */
  check(setup: Setup): Promise<Availability>;
  /** Apart from `check`, since starting an agent can take seconds. Never rejects. */
  version?(setup: Setup): Promise<string | undefined>;
  /** A terminal agent's own program, with no arguments of ours. Throws if it is not installed. */
  program?(setup: Setup): Promise<Program>;
  start(job: Job): Promise<Running>;
}

export interface Endpoint {
  /** The price library's id for the provider. Unset for a model that costs nothing to run. */
  provider?: string;
  model: string;
  /** The brief would leave this machine, so the user must have chosen this agent. */
  remote: boolean;
}

export interface Setup {
  host: Host;
  project: Project;
  settings: AgentSettings;
}

/** The reason says how to put it right. */
export type Availability = { available: true } | { available: false; reason: string };

export interface Job extends Setup {
  /** One short line that names the brief's files. */
  prompt: string;
  brief: { text: string; files: string[]; folder: string };
  launcher: Launcher;
  /** The id of a closed session to continue. An empty prompt then submits nothing. */
  resume?: string;
  /** A target whose agent can edit calls this just before the launch, with no wait between the two. */
  takeHold?(): void;
}

export interface Running {
  /** Absent where it is no process of its own. */
  pid?: number;
  /** Never rejects. */
  ended: Promise<Ending>;
  /** Resolves once the agent is gone. */
  stop(): Promise<void>;
}

export interface Ending {
  ok: boolean;
  reason: string;
  /** An API agent's answer, not yet redacted, and the tokens that its provider counted. */
  answer?: string;
  usage?: { inputTokens: number; outputTokens: number };
}

/** Supplied by a front end: the editor opens an integrated terminal, and the CLI lends its own. */
export interface Launcher {
  /** Absent where there is no terminal to give. */
  open?(program: Program): Promise<Running>;
  /** A place to show what a script or an API prints. */
  show(title: string): Output;
}

export interface Output {
  /** Plain text with LF line ends. */
  write(text: string): void;
  end(): void;
}

export interface Program {
  title: string;
  file: string;
  args: string[];
  cwd: string;
  /** Changes to the user's environment. Null unsets a variable. */
  env: Record<string, string | null>;
}

export function endingOf(exitCode: number | undefined): Ending {
  return { ok: exitCode === 0, reason: exitCode === undefined ? 'it was closed' : `it exited with code ${exitCode}` };
}

export function environmentOf({ env }: Program, users: Host['env']): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries({ ...users, ...env }).map(([name, value]) => [name, value ?? undefined]));
}
