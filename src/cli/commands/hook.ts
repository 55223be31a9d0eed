import { readFileSync, writeFileSync } from 'node:fs';
import type { Prompt, Ruling } from '../../core/handoff/trip/gate';
import { messageOf } from '../../core/system/errors';
import { asFields, asText, parseFields, type Fields } from '../../core/system/json';
import { decodeText } from '../../core/system/text-file';
import { isInWorker } from '../../core/team/workers/inside';
import { cliHost, EXIT, type GlobalFlags, type Run } from '../invocation';
import { tell } from '../output';

interface HookFlags extends GlobalFlags {
  agent: string;
  managed?: boolean;
}

/** An agent waits for its hooks and obeys their exit codes, so this loads little, and always succeeds. */
export const run: Run<HookFlags> = async (flags) => {
  if (isInWorker(process)) return EXIT.done;
  try {
    const payload = parseFields(decodeText(readFileSync(0))) ?? {};
    const own = flags.agent === 'claude' ? process.env.CLAUDE_PROJECT_DIR : undefined;
    const folder = flags.project ?? own ?? asText(payload.cwd) ?? '.';
    // Codex's `cwd` is here the folder that the model chose, while the hook itself runs in the session's.
    if (payload.hook_event_name === 'PreToolUse') await answerToolCall(flags, flags.project ?? own ?? '.', payload);
    // A subagent's limit reaches its parent, which then fires a hook of its own.
    if (payload.agent_id !== undefined) return EXIT.done;
    if (payload.hook_event_name === 'StopFailure') await startWatcher(flags, folder, payload);
    if (payload.hook_event_name === 'UserPromptSubmit') await answerPrompt(flags, folder, payload);
    if (payload.hook_event_name === 'SessionStart') await answerStart(flags, folder, payload);
    if (payload.hook_event_name === 'Stop') await answerStop(flags, folder, payload);
  } catch (error) {
    tell(`relay: ${messageOf(error)}`);
  }
  // Left to end by itself, Node would first run the collector's and the optimiser's pending work.
  process.exit(EXIT.done);
};

async function startWatcher({ managed }: HookFlags, folder: string, payload: Fields): Promise<void> {
  const transcript = asText(payload.transcript_path);
  if (!transcript) return;
  const { cli } = cliHost();
  const { spawn } = await import('node:child_process');
  const args = ['watch', `--project=${folder}`, `--for-hook=${transcript}`, ...(managed ? ['--managed'] : [])];
  spawn(cli.runtime, [cli.script, ...args], { detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', (error) => tell(`relay: ${error.message}`))
    .unref();
}

async function answerPrompt(flags: HookFlags, folder: string, payload: Fields): Promise<void> {
  const { dispatchPrompt } = await import('../../core/app/hooks');
  const prompt = { ...callerIn(flags, payload), text: asText(payload.prompt) ?? '' };
  answer('UserPromptSubmit', await dispatchPrompt(cliHost(), folder, prompt));
}

async function answerToolCall({ agent }: HookFlags, folder: string, payload: Fields): Promise<void> {
  const { dispatchToolCall } = await import('../../core/app/tool-call');
  const call = { agent, name: asText(payload.tool_name) ?? '', input: asFields(payload.tool_input) };
  const reason = await dispatchToolCall(cliHost(), [folder, asText(payload.cwd) ?? folder], call);
  // Never "allow", which would lift the agent's own approvals.
  const denial = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason };
  if (reason) reply({ hookSpecificOutput: denial });
}

async function answerStart(flags: HookFlags, folder: string, payload: Fields): Promise<void> {
  const { dispatchStart } = await import('../../core/app/session-start');
  answer('SessionStart', await dispatchStart(cliHost(), folder, callerIn(flags, payload)));
}

async function answerStop(flags: HookFlags, folder: string, payload: Fields): Promise<void> {
  const { dispatchStop } = await import('../../core/app/hooks');
  answer('Stop', await dispatchStop(cliHost(), folder, callerIn(flags, payload)));
}

function callerIn({ agent }: HookFlags, payload: Fields): Omit<Prompt, 'text'> {
  return { agent, session: asText(payload.session_id) ?? '', transcript: asText(payload.transcript_path) };
}

function answer(hookEventName: string, { block, note, notice, confirm }: Ruling): void {
  const hookSpecificOutput = note && { hookEventName, additionalContext: note };
  if (block) reply({ decision: 'block', reason: block });
  else if (note ?? notice) reply({ hookSpecificOutput, systemMessage: notice });
  confirm?.();
}

/** Not through `process.stdout`, whose streams take longer to load than the rest of a hook takes to run. */
function reply(output: object): void {
  writeFileSync(1, `${JSON.stringify(output)}\n`);
}
