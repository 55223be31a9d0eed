import type { InitOptions } from '../../core/baton/init';
import type { RepoChoice, RepoFields } from '../../core/baton/options';
import type { BatonReading, CheckProblem } from '../../protocol/baton';

/** The baton's part of what the extension host asks of the worker. */
export interface BatonCalls {
  /** The batons that these workspace folders are under. */
  readBatons(dirs: string[]): Promise<FoundBaton[]>;
  initBaton(dir: string, options: InitOptions): Promise<void>;
  saveBaton(dir: string, options: RepoChoice & RepoFields): Promise<Done>;
  switchBaton(root: string, repo: string): Promise<Done>;
  addToBaton(root: string, file: string, repo: string): Promise<Done>;
  resumeBaton(root: string, repo: string): Promise<string>;
  specAtLastClose(root: string, file: string): Promise<string | undefined>;
  /** A close that is cancelled is taken back. */
  closeBaton(
    root: string,
    options: { repo: string; dryRun?: boolean; override?: boolean },
    work?: number,
  ): Promise<Closing>;
}

export interface FoundBaton {
  /** Spelled as the workspace folders are, which may be through a link. */
  root: string;
  dirs: string[];
  reading: BatonReading;
}

export interface Done {
  summary: string;
  /** What the user should know besides. */
  notices: string[];
}

export type Closing =
  ({ outcome: 'closed' } & Done) | { outcome: 'checked' | 'stopped'; problems: CheckProblem[]; changedSpecs: string[] };
