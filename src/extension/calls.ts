import type { BirpcReturn } from 'birpc';
import type { Program } from '../core/agents/agent';
import type { AgentListing, Validation } from '../core/app/agents';
import type { SectionReport } from '../core/brief/brief';
import type { BriefOptions } from '../core/brief/options';
import type { CleanOptions, Cleaned } from '../core/handoff/clean';
import type { FolderView, LimitView } from '../protocol/dashboard';
import type { HistoryItem, StatsView } from '../protocol/stats';
import type { BatonCalls } from './baton/calls';
import type { TeamCalls, TeamEvents } from './team/calls';
import type { TripCalls, TripEvents } from './trip/calls';

/** The two threads, each as the other sees it. */
export type Core = BirpcReturn<CoreCalls, EditorCalls>;
export type Editor = BirpcReturn<EditorCalls, CoreCalls>;

/** What the extension host asks of the worker that runs the core. A `dir` is a workspace folder's path. */
export interface CoreCalls extends BatonCalls, TeamCalls, TripCalls {
  configure(window: WindowSettings): void;
  close(): Promise<void>;
  refresh(): void;
  /** `work` is a number that the host chose for a long call, which reports through `workProgressed`. */
  cancelWork(work: number): Promise<void>;
  filesChanged(dir: string): void;
  /** Gives the folder that holds `relay`. */
  installShim(): string;

  send(order: Order): Promise<Stopped | Busy | Sent>;
  steer(dir: string, choice: 'wait' | 'next' | 'cancel' | 'dismiss'): void;
  draft(request: BriefRequest): Promise<DraftedBrief>;
  clear(request: BriefRequest): Promise<Stopped | { outcome: 'cleared'; text: string; tokens: number }>;
  /** Which agent this text would go to, and at what cost. */
  forecast(subject: Subject, text: string): Promise<string>;

  sessions(dir: string): Promise<SessionChoice[]>;
  select(subject: Subject): Promise<void>;
  agents(dir: string | undefined): Promise<AgentListing[]>;
  /** The agents that an API key can be saved for. Starts nothing. */
  keyHolders(): { id: string; label: string }[];
  validate(dir: string | undefined): Promise<Validation>;
  /** With no agents, it takes the consent back. */
  consent(dir: string, agents: string[]): Promise<void>;
  history(dir: string): HistoryItem[];
  stats(dir: string | undefined): Promise<StatsView>;
  /** The brief, and an API agent's answer to it. */
  savedFiles(dir: string, handoff: string): Promise<string[]>;
  clean(dir: string, options: Partial<CleanOptions>): Promise<Cleaned>;
  /** The absolute path of a file that the session view lists. */
  changedFile(dir: string, path: string): string | undefined;
  initConfig(): string;
  pluginNameFault(name: string): string | undefined;
  /** Gives the plugin's manifest. */
  createPlugin(name: string, interactive: boolean): string;
  completions(shell: string): Promise<string>;
}

/** What the worker asks of the extension host. */
export interface EditorCalls extends TeamEvents, TripEvents {
  log(level: 'info' | 'error', message: string): void;
  folderChanged(folder: FolderView): void;
  historyChanged(): void;
  workProgressed(work: number, message: string): void;
  limitHit(notice: LimitNotice): void;
  agentWaiting(dir: string): void;
  handedOffUnasked(notice: LimitNotice, sent: Sent): void;
  /** Resolves to the exit code once the terminal has closed. */
  runInTerminal(place: TerminalPlace, program: Program): Promise<number | undefined>;
  /** Undefined if the terminal failed to launch. */
  terminalProcess(id: number): Promise<number | undefined>;
  closeTerminal(id: number): void;
  openOutput(place: TerminalPlace, title: string): void;
  writeOutput(id: number, text: string): void;
  endOutput(id: number): void;
  hasChatModel(): Promise<boolean>;
  openChat(prompt: string, files: string[]): Promise<void>;
}

export interface WindowSettings {
  folders: { dir: string; name: string }[];
  trusted: boolean;
  apiKeys: Record<string, string>;
  brief: BriefOptions;
}

export interface Subject {
  dir: string;
  /** A session's file, from a notice, a draft or a list. Unset, it is the session that the folder shows. */
  transcript?: string;
}

export interface BriefRequest extends Subject {
  /** An edited preview, used in place of a new brief. */
  text?: string;
  /** Without this, secrets stop it. */
  redact?: boolean;
}

export interface Order extends BriefRequest {
  to?: string;
  /** Also gives the conversation, to an agent that can import it. */
  native?: boolean;
  /** The id of a handoff whose brief is sent again. */
  replay?: string;
  /** The user knows that another agent is still on the work. */
  confirmed?: boolean;
  /** The user's new "Always", which starts with this handoff. */
  always?: string[];
}

export interface Stopped {
  outcome: 'blocked';
  /** Masked. */
  findings: string[];
}

export interface Busy {
  outcome: 'busy';
  warning: string;
}

export interface Sent {
  outcome: 'taken' | 'cancelled' | 'untaken';
  /** Who took the work, or why nobody did. */
  summary: string;
  /** What the checkpoint of the working tree lacks. */
  caveat?: string;
}

export interface DraftedBrief {
  transcript?: string;
  text: string;
  tokens: number;
  /** How many secrets were taken out of `text`. */
  redactions: number;
  sections: SectionReport[];
}

export interface SessionChoice {
  transcript: string;
  id: string;
  agent: string;
  summary: string;
  at: string;
  turns: number;
  limited: boolean;
}

export interface LimitNotice extends Subject {
  agent: string;
  limit: LimitView;
  /** Trust and the config allow an "Always". */
  mayAutomate: boolean;
}

export interface TerminalPlace {
  id: number;
  dir: string;
  /** False when nobody clicked, since the user may be typing elsewhere. */
  focus: boolean;
  /** The editor group to open in. VS Code cannot split a terminal that started hidden. */
  column?: 'One' | 'Two';
}
