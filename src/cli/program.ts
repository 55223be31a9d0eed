import { Command } from 'commander';
import { version } from '../../package.json';
import { addHandoffCommands, addHookCommand } from './handoff-commands';

/** In the order of the help, under these headings. */
const GROUPS: Record<string, () => Promise<(program: Command) => void>> = {
  'Handoff:': () => Promise.resolve(addHandoffCommands),
  'Baton:': async () => (await import('./baton-commands')).addBatonCommands,
  'Team:': async () => (await import('./team-commands')).addTeamCommands,
  'Set-up:': async () => (await import('./set-up-commands')).addSetUpCommands,
};

/** The command table, as far as the group of the command that `argv` begins with. */
export async function createProgram(argv: string[]): Promise<Command> {
  const program = new Command('relay')
    .description('Hand coding work from one AI agent to another when it hits a limit.')
    .version(version)
    .option('--project <dir>', "the project's folder (default: the current one)")
    .option('--json', 'print the result as JSON')
    .option('-v, --verbose', 'say more on stderr')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  // An agent waits for this one at every prompt and tool call.
  if (argv[2] === 'hook') {
    addHookCommand(program);
    return program;
  }
  for (const [heading, load] of Object.entries(GROUPS)) {
    (await load())(program.commandsGroup(heading));
    if (program.commands.some((command) => command.name() === argv[2])) return program;
  }
  if (argv.includes('completions') || argv.includes('complete')) {
    (await import('@bomb.sh/tab/commander')).default(program, { completionCommandName: 'completions' });
  } else {
    program.command('completions <shell>').description('print completions for bash, zsh, fish or powershell');
  }
  return program.helpCommand(true);
}
