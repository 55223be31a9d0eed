import { messageOf, RelayError } from '../system/errors';
import type { Availability, Job, Program, Setup, Target } from './agent';
import { ask, FRESH_SESSION_ENV, locate, whyNotRunnable, type Command } from './programs';

/** Variables that are undefined stay as the user has them. */
export type Variables = Record<string, string | undefined>;

interface TerminalAgent extends Pick<Target, 'proof' | 'readLimits'> {
  id: string;
  label: string;
  /** Its program, where that is not its id. */
  command?: string;
  /** The command that installs it. */
  install?: string;
  /** `ask` runs the agent's program and gives what it printed, for flags that differ between versions. */
  args(job: Job, ask: (...args: string[]) => Promise<string>): string[] | Promise<string[]>;
  /** Carries `url` and `api_key`, since anyone can read a command line. Throws when the settings cannot be used. */
  settingsEnv?(setup: Setup): Variables;
  /** For leave to read the brief, where no flag gives it. */
  briefEnv?(job: Job): Variables;
}

/** A CLI agent that opens in a terminal with its prompt submitted, and stays open for the user. */
export function terminalTarget(agent: TerminalAgent): Target {
  const find = (setup: Setup): Promise<Command | undefined> =>
    locate(setup.settings.binary ?? agent.command ?? agent.id, setup);
  const program = async (setup: Setup): Promise<Program> => {
    const command = await find(setup);
    if (!command) throw new RelayError('missing-agent', whyMissing(agent, setup));
    const env = { ...FRESH_SESSION_ENV, ...thoseSet(agent.settingsEnv?.(setup)) };
    return { title: agent.label, ...command, cwd: setup.project.dir, env };
  };
  return {
    proof: agent.proof,
    interactive: true,
    readLimits: agent.readLimits,
    async check(setup): Promise<Availability> {
      if (!(await find(setup))) return { available: false, reason: whyMissing(agent, setup) };
      try {
        agent.settingsEnv?.(setup);
        return { available: true };
      } catch (error) {
        return { available: false, reason: messageOf(error) };
      }
    },
    async version(setup) {
      const command = await find(setup);
      return command && /\d+\.\d+(?:[.-]\w+)*/.exec(await answerOf(setup, command, ['--version']))?.[0];
    },
    program,
    async start(job) {
      const bare = await program(job);
      if (!job.launcher.open) throw new RelayError('launch-failed', `${agent.label} needs a terminal.`);
      const args = await agent.args(job, (...question) => answerOf(job, bare, question));
      const env = { ...bare.env, ...thoseSet(agent.briefEnv?.(job)) };
      job.takeHold?.();
      return job.launcher.open({ ...bare, args: [...bare.args, ...args], env });
    },
  };
}

export function modelFlag({ settings }: Setup): string[] {
  return settings.model ? [`--model=${settings.model}`] : [];
}

function thoseSet(variables: Variables = {}): Program['env'] {
  return Object.fromEntries(Object.entries(variables).filter((set): set is [string, string] => set[1] !== undefined));
}

function whyMissing({ id, label, command, install }: TerminalAgent, { settings }: Setup): string {
  if (settings.binary) {
    return `${label} has no executable file at "${settings.binary}". Fix binary under [agents.${id}] in the config.`;
  }
  return install ? `${label} is not installed. Install it with "${install}".` : whyNotRunnable(command ?? id);
}

/** Asked from the home folder, so that nothing in the project is loaded before the user has trusted it. */
async function answerOf({ host }: Setup, command: Command, question: string[]): Promise<string> {
  const { ok, output } = await ask(host, command, host.home, ...question);
  return ok ? output : '';
}
