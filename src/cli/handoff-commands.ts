import { Option, type Command } from 'commander';
import { MAX_TURNS, TEMPLATES } from '../core/brief/options';
import { MIN_TOKENS } from '../core/system/limits';
import { commandAdder } from './command-adder';
import { age, oneOf, parts, seconds, template, wholeNumber } from './values';

const HISTORY_FORMATS = ['table', 'json', 'csv'];

export function addHookCommand(program: Command): void {
  commandAdder(program)('hook', "take an agent's hook payload on stdin", () => import('./commands/hook'))
    .option('--agent <name>', 'whose hook this is', 'claude')
    .option('--managed', 'hand off at a limit only to agents that an "Always" names')
    // A usage error exits 2, which would block Claude.
    .allowUnknownOption()
    .allowExcessArguments();
}

export function addHandoffCommands(program: Command): void {
  const command = commandAdder(program);
  const handoff = command('handoff', 'brief another agent, and have it carry on', () => import('./commands/handoff'));
  withSending(withSession(handoff))
    .option('--pick', 'choose the session and the agent from lists')
    .addOption(new Option('--git-only', 'brief from git state alone').conflicts(['session', 'transcript', 'pick']))
    .option('--clipboard', 'copy the brief, and launch nothing')
    .addOption(
      new Option('--native', 'give the whole conversation as a session, where the agent can import one').conflicts([
        'clipboard',
        'force',
        'gitOnly',
      ]),
    )
    .option('--explain', "show each section's score, tokens and cuts")
    .addOption(new Option('--template <name>', 'what the brief holds').choices(TEMPLATES).argParser(template))
    .option('--max-tokens <n>', "the ceiling on the brief's size", wholeNumber(MIN_TOKENS))
    .option('--turns <n>', 'how many recent turns to consider (default: 25)', wholeNumber(0, MAX_TURNS))
    .option('--include <parts>', 'all, none, or some of conversation,git,todos', parts)
    .option('--deadline <text>', 'a deadline to pass on')
    .option('-y, --yes', 'ask nothing, even if the source agent is still at work');
  withSession(command('status', 'show what the session is doing, and its limit', () => import('./commands/status')));
  command('sessions', "list every agent's sessions, newest first", () => import('./commands/sessions'))
    .option('--limit <n>', 'how many (default: 20)', wholeNumber(1))
    .option('--filter <text>', "only where the project's path holds this")
    .option('--here', "only this project's");
  withSession(command('recall [query...]', 'search the full session', () => import('./commands/recall')))
    .option('--turn <n>', 'show one turn in full', wholeNumber(1))
    .option('--page <n>', 'which page of a long turn', wholeNumber(1))
    .option('--max-tokens <n>', "the ceiling on the answer's size (default: 3000)", wholeNumber(MIN_TOKENS));
  command('watch', 'hand off with no click when a limit is hit', () => import('./commands/watch'))
    .option('--interval <seconds>', 'also look this often, for file systems that give no events', seconds(0.1), 5)
    .option('--cooldown <seconds>', 'the least time between handoffs (default: 120)', seconds(0))
    .addOption(new Option('--for-hook <transcript>').hideHelp())
    .addOption(new Option('--managed').hideHelp());
  addHookCommand(program);
  command('resume', 'show what the fallback did, and hand the work back', () => import('./commands/resume'))
    .option('--hand-back', 'give the work back to the session that it came from')
    .option('--close', 'with --hand-back, also end the fallback, even if it is at work');
  command('diff [id]', 'show what changed since a handoff (default: the newest)', () => import('./commands/diff'))
    .option('--stat', 'list the files alone')
    .option('--force', 'do not redact secrets');
  command('undo [id]', 'put the files back as they were at a handoff', () => import('./commands/undo'))
    .option('--dry-run', 'only list the files')
    .option('-y, --yes', 'do not ask');
  withSending(
    command(
      'replay [brief]',
      'send a saved brief: a place in the history, an id or a file',
      () => import('./commands/replay'),
    ),
  );
  command('history', "list this project's handoffs", () => import('./commands/history'))
    .option('--limit <n>', 'how many', wholeNumber(1), 10)
    .addOption(
      new Option('--format <name>', 'how to print')
        .choices(HISTORY_FORMATS)
        .argParser((value) => oneOf(HISTORY_FORMATS, value)),
    );
  command('stats', 'show totals across all projects', () => import('./commands/stats'));
  command('clean', "delete this project's old briefs and checkpoints", () => import('./commands/clean'))
    .option('--keep <n>', 'how many to keep (default: 5)', wholeNumber(0))
    .option('--older-than <age>', 'also delete those older than this, such as 7d, 12h or 30m', age)
    .option('--dry-run', 'only list them');
  command('tmux-pane <file>', '', () => import('./commands/tmux-pane'));
  command('github-action', '', () => import('./action/main'));
}

function withSession(command: Command): Command {
  return command
    .addOption(
      new Option('--session <id>', "the start of a session's id (default: the newest)").conflicts('transcript'),
    )
    .option('--transcript <file>', 'a session file of any known agent');
}

function withSending(command: Command): Command {
  return command
    .option('--to <agent>', 'the agent to try first')
    .option('--no-chain', 'try only one agent')
    .option('--dry-run', 'print the redacted brief, and launch nothing')
    .addOption(new Option('--redact', 'if the brief holds secrets, send it without them').conflicts('force'))
    .option('--force', 'if the brief holds secrets, send them too');
}
