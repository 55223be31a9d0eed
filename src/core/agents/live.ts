import type { Fields } from '../system/json';
import type { Setup } from './agent';
import type { Command } from './programs';

/** How an agent works as one of the pair. */
export interface Live {
  /** The name under which it knows the tool that sends a message. */
  replyTool: string;
  /** Wires it up for one launch, changing no settings and lifting no approval. */
  launch(setup: Setup, wiring: Wiring): Promise<Launch>;
  /** The way from the agent's own MCP server back into its session. `socket` is that of a server that Relay owns. */
  connect(setup: Setup, socket?: string): Line;
  /** Takes a pushed text that opens with `mark` back, where a queue would keep it for the session. */
  withdraw?(setup: Setup, session: string, mark: string): Promise<void>;
  /** Whether a record of its transcript is something that its model was given. */
  isShown(record: Fields): boolean;
}

export interface Wiring {
  program: Command;
  mcp: { command: string; args: string[] };
  /** The arguments that give it Relay's hooks. */
  extras: string[];
  /** Where a server of the agent's own may listen. Absent where there are no Unix sockets. */
  socket?: string;
}

export interface Launch {
  args: string[];
  /** Arguments that make the same program the server behind `socket`. */
  server?: string[];
}

export interface Line {
  /** A longer text cannot be pushed. */
  maxBytes?: number;
  /** How long an idle agent may leave a pushed text lying. */
  lagMs?: number;
  /** Whether a push joins a turn that is under way. */
  steers: boolean;
  /** `caller` is the session that last called a tool. Undefined while nothing shows which session is open. */
  look(caller: string | undefined): Promise<Sight | undefined>;
  /** True once the agent's program has the text. */
  push(session: string, text: string): Promise<boolean>;
  close?(): void;
}

export interface Sight {
  session: string;
  /** Absent where only its transcript tells. */
  busy?: boolean;
}
