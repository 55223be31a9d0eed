import type { z } from 'zod';
import type { Wait } from '../core/team/mail/receive';
import type { TeamContext } from '../core/team/place';
import type { Join } from './seat';

export interface Caller {
  /** Opened for this call, so that it has the config and env files as they are now. */
  context: TeamContext;
  /** As given after --agent. */
  agent: string;
  /** The caller's own session, where its agent tells. */
  session?: string;
  signal: AbortSignal;
  join: Join;
  afterResult: Wait['afterResult'];
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** Who is offered it. Default: every agent. */
  agents?: readonly string[];
  /** Who knows it under another name. */
  except?: readonly string[];
  /** Codex asks the user before each call of a tool that is neither this nor `additive`, and refuses it when headless. */
  readOnly: boolean;
  /** It only adds to the ledger. */
  additive?: boolean;
  /** An object is sent as JSON. The message of a thrown error goes to the model as the tool's failure. */
  run(input: z.output<Input>, caller: Caller): Promise<string | object>;
}

/** Infers the type of `run`'s input from the schema. */
export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}
