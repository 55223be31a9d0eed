import { z } from 'zod';
import { ON_BUSY, OUTCOMES, type TaskEntry } from '../../core/ledger/team-entries';
import type { Wait } from '../../core/team/mail/receive';
import type { Sent } from '../../core/team/mail/send';
import { defineTool, type Caller, type Tool } from '../tool';

/** Each tool has one implementation, under the name that each side knows. */

/** Codex gives a call 300 seconds. */
const MAX_WAIT_SECONDS = 290;

const seconds = z.number().min(0).max(300).optional();
const timeout = { timeout_seconds: seconds, timeout_s: seconds.describe('The same as timeout_seconds.') };
const sending = {
  to: z.string().trim().toLowerCase().optional().describe('claude, codex or human. Default: your peer.'),
  on_busy: z.enum(ON_BUSY).optional().describe('queue (default) waits for its turn to end; steer joins the turn.'),
  handles_handoff_id: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe('The task that this answers. Nothing else closes it.'),
};
const tasking = {
  ...sending,
  ...timeout,
  timeout_policy: z.object({ live_wait_ms: z.number().min(0).optional() }).optional(),
  context_refs: z.array(z.string()).optional().describe('Files to read.'),
};
const additive = { readOnly: false, additive: true };

const reply = defineTool({
  ...additive,
  name: 'reply',
  description: 'Send your peer agent a message, or the answer to its handoff. It is woken if idle.',
  input: z.object({
    text: z.string(),
    ...sending,
    outcome: z.enum(OUTCOMES).optional().describe('Of the named task. Only its asker can cancel it.'),
    require_reply: z.boolean().optional().describe('Tells it that you need an answer.'),
  }),
  async run({ text, to, on_busy: onBusy, handles_handoff_id: handles, outcome, require_reply: needsReply }, caller) {
    await caller.join(caller.session);
    const { context, agent: by } = caller;
    const { sendMessage, recipientOf } = await import('../../core/team/mail/send');
    const about = idsIn(handles);
    const message = { by, to: to || recipientOf(context, by, about), text, onBusy, about, outcome, needsReply };
    return receiptOf(await sendMessage(context, message));
  },
});

const handoff = defineTool({
  ...additive,
  name: 'handoff',
  description: 'Give your peer agent a task. It stays open until an answer names its id.',
  input: z.object({
    ask: z.string().optional().describe('What to do.'),
    text: z.string().optional().describe('The same as ask.'),
    reason: z.string().optional(),
    wait_for_reply: z.boolean().optional(),
    ...tasking,
  }),
  run: (input, caller) =>
    assign(
      caller,
      input,
      { kind: 'handoff', text: input.ask || (input.text ?? ''), reason: input.reason },
      input.wait_for_reply ? secondsIn(input, 90) : 0,
    ),
});

const deliberate = defineTool({
  ...additive,
  name: 'deliberate',
  description: "Ask for your peer agent's own view of a decision, and wait for it. A note that names it ends it.",
  input: z.object({ question: z.string(), opening_position: z.string().optional(), ...tasking }),
  run: (input, caller) =>
    assign(
      caller,
      input,
      { kind: 'deliberation', text: input.question, reason: input.opening_position },
      secondsIn(input, 60),
    ),
});

const getMessages = defineTool({
  ...additive,
  name: 'get_messages',
  description: 'Take your unread messages and tasks. Each is given once.',
  input: z.object({}),
  run: (_input, caller) => receive(caller, { seconds: 0 }),
});

const wait = defineTool({
  ...additive,
  name: 'wait_for_messages',
  description: 'Wait for the next message, or for the answer to one handoff. A timeout loses nothing.',
  input: z.object({
    handoff_id: z.string().trim().optional(),
    after_entry_id: z.string().trim().optional().describe('Leaves older messages unread.'),
    ...timeout,
  }),
  run: (input, caller) =>
    receive(caller, { seconds: secondsIn(input, 45), task: input.handoff_id, after: input.after_entry_id }),
});

const forCodex = (tool: Tool, name: string): Tool[] => [
  { ...tool, except: ['codex'] },
  { ...tool, name, agents: ['codex'] },
];

export const MESSAGE_TOOLS: readonly Tool[] = [
  ...forCodex(reply, 'send_to_claude'),
  ...forCodex(handoff, 'handoff_to_claude'),
  ...forCodex({ ...deliberate, name: 'deliberate_with_codex' }, 'deliberate_with_claude'),
  ...forCodex(wait, 'wait_for_claude'),
  getMessages,
];

async function assign(
  caller: Caller,
  input: z.output<z.ZodObject<typeof tasking>>,
  task: Pick<TaskEntry, 'kind' | 'text' | 'reason'>,
  waitSeconds: number,
): Promise<string | object> {
  await caller.join(caller.session);
  const { context, agent: by } = caller;
  const { passOn, recipientOf, sentSoFar } = await import('../../core/team/mail/send');
  const to = input.to || (task.kind === 'deliberation' && by !== 'codex' ? 'codex' : recipientOf(context, by));
  const given = { ...task, by, to, files: input.context_refs, onBusy: input.on_busy };
  const sent = await passOn(context, given, idsIn(input.handles_handoff_id));
  const { entry } = sent;
  if (waitSeconds === 0) return { handoff_id: entry.id, ...receiptOf(sent) };
  const answer = await receive(caller, { seconds: waitSeconds, task: entry.id });
  return { handoff_id: entry.id, ...receiptOf(sentSoFar(context, entry)), answer };
}

async function receive(caller: Caller, wait: Pick<Wait, 'seconds' | 'task' | 'after'>): Promise<string> {
  const { context, agent, session, signal, afterResult } = caller;
  const [courier, { receiveMail }] = await Promise.all([caller.join(session), import('../../core/team/mail/receive')]);
  // Claude Code and Codex are the clients that name their session.
  return receiveMail(context, { ...wait, agent, courier, cuts: !!session, signal, afterResult });
}

function receiptOf({ entry, state, detail }: Sent): object {
  return { message_id: entry.id, to: entry.to, state, detail };
}

function idsIn(given: string | string[] = []): string[] | undefined {
  return (
    [given]
      .flat()
      .join(' ')
      .match(/[^\s,]+/g) ?? undefined
  );
}

function secondsIn(input: z.output<z.ZodObject<typeof tasking>>, otherwise: number): number {
  const { live_wait_ms: ms = otherwise * 1000 } = input.timeout_policy ?? {};
  return Math.min(input.timeout_seconds ?? input.timeout_s ?? ms / 1000, MAX_WAIT_SECONDS);
}
