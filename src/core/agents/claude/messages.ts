import type { Emit, SessionEvent } from '../../session/events';
import { mailEvents } from '../../session/prompts';
import { asFields, asList, asText, type Fields } from '../../system/json';

/** Commands that run Claude Code itself. They ask nothing of the model. */
const HOUSEKEEPING = new Set(
  `add-dir agents autocompact bug clear color compact config context copy cost doctor effort exit export extra-usage fast
  feedback help hooks ide login logout mcp memory model output-style permissions plugin plugins privacy-settings quit
  rate-limit-options release-notes reload-plugins remote-control rename resume rewind sandbox skills stats status
  statusline tasks terminal-setup theme todos upgrade usage vim`.split(/\s+/),
);
/** What Claude Code and its editor panel put around a typed message. */
const ADDED_CONTEXT = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];
const NOT_TYPED =
  /^(?:<(?:local-command-|bash-std|user-prompt-submit-hook)|Caveat: The messages below were generated|Your claude\.ai usage limit has reset|Stop hook feedback:)/;
const PEER_OPENING = /^Another Claude session sent a message.*\n/;
const SUMMARY_OPENING = 'This session is being continued from a previous conversation';

/** A message's content is a string or a list of blocks. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  const blocks = asList(content).map(asFields);
  const text = blocks.flatMap((block) => asText(block.text) ?? []).join('\n');
  return text || (blocks.some(({ type }) => type === 'image') ? '[Image]' : '');
}

/** Most `user` records were not typed by a person. */
export function readUserText(record: Fields, whole: string, midTurn?: boolean): SessionEvent[] {
  const text = withoutAddedContext(whole);
  if (record.isCompactSummary === true || text.startsWith(SUMMARY_OPENING))
    return [{ kind: 'summary', text: summaryIn(text) }];
  if (text.startsWith('<task-notification>')) return taskReport(text);
  if (text.startsWith('<teammate-message')) return teammateReports(text);
  if (text.startsWith('[Request interrupted by user')) return [{ kind: 'interrupt' }];
  const mail = mailEvents(text.replace(PEER_OPENING, ''), midTurn);
  if (mail) return mail;
  const origin = asText(asFields(record.origin).kind) ?? 'human';
  if (origin !== 'human' || record.isMeta === true || NOT_TYPED.test(text)) return [];
  const typed = asTyped(text);
  return typed ? [{ kind: 'prompt', text: typed, midTurn }] : [];
}

/** A message typed while Claude works is only ever written as an attachment. */
export function readAttachment(attachment: Fields, emit: Emit): void {
  if (attachment.type !== 'queued_command') return;
  const typed = (attachment.commandMode ?? 'prompt') === 'prompt';
  for (const event of readUserText(attachment, textOf(attachment.prompt), true)) {
    if (typed || event.kind === 'report') emit(event);
  }
}

function asTyped(text: string): string | undefined {
  if (text.startsWith('<bash-input>')) return `!${inside(text, 'bash-input') ?? ''}`;
  if (!text.startsWith('<command-')) return text;
  const name = inside(text, 'command-name')?.replace(/^\//, '');
  if (!name || HOUSEKEEPING.has(name)) return undefined;
  return `/${name} ${inside(text, 'command-args') ?? ''}`.trim();
}

/** A notice about a background command has no result. */
function taskReport(text: string): SessionEvent[] {
  const result = inside(text, 'result');
  if (!result || inside(text, 'status') !== 'completed') return [];
  const summary = inside(text, 'summary') ?? '';
  return [{ kind: 'report', from: /"(.+)"/.exec(summary)?.[1] ?? summary, text: result }];
}

function teammateReports(text: string): SessionEvent[] {
  return text.split('</teammate-message>').flatMap((part): SessionEvent[] => {
    const opening = /^\s*<teammate-message teammate_id="([^"]*)"[^\n]*?>\n/.exec(part);
    const body = part.slice(opening?.[0].length).trim();
    // JSON bodies are the team's own bookkeeping, such as idle notices.
    return opening?.[1] && !body.startsWith('{') ? [{ kind: 'report', from: opening[1], text: body }] : [];
  });
}

function summaryIn(text: string): string {
  const start = text.search(/^Summary:$/m);
  const body = start < 0 ? text : text.slice(start + 'Summary:'.length);
  const end = body.search(
    /\n(?:If you need specific details from before compaction|Please continue the conversation from)/,
  );
  return end < 0 ? body : body.slice(0, end);
}

function withoutAddedContext(whole: string): string {
  let text = whole.trim();
  for (let before; text !== before;) {
    before = text;
    for (const tag of ADDED_CONTEXT) {
      const [open, close] = [`<${tag}>`, `</${tag}>`];
      if (text.startsWith(open) && text.includes(close)) text = text.slice(text.indexOf(close) + close.length).trim();
      if (text.endsWith(close) && text.includes(open)) text = text.slice(0, text.lastIndexOf(open)).trim();
    }
  }
  return text;
}

function inside(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end).trim();
}
