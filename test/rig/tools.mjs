import { actionlint } from './install/actionlint.mjs';
import { agents } from './install/agents.mjs';
import { codeServer } from './install/editor.mjs';
import { oldestNode } from './install/oldest-node.mjs';
import { chromium, tmux } from './install/system.mjs';

/** Each tool lists its sources, best first. A source can `locate` its program and `install` it. */
const TOOLS = { ...agents, 'code-server': codeServer, chromium, tmux, actionlint, 'oldest-node': oldestNode };
const GROUPS = { editor: ['code-server', 'chromium'], terminal: ['tmux'] };

/** Installs the named tools, or all. Resolves to whether all could be had; the reasons go to stderr. */
export async function installTools(names = Object.keys(TOOLS)) {
  for (const name of expand(names)) await installTool(name);
  return expand(names).every(locate);
}

/** For `describe.skipIf`: undefined when all are installed, else the reason, which is printed. Throws under CI. */
export function missing(...names) {
  const absent = expand(names).filter((name) => !locate(name));
  if (absent.length === 0) return undefined;
  const reason = notInstalled(absent.join(', '));
  if (process.env.CI === 'true') throw new Error(`${reason} Nothing is skipped when CI=true.`);
  process.stderr.write(`Skipping a suite. ${reason}\n`);
  return reason;
}

export function toolPath(name) {
  const program = locate(name);
  if (!program) throw new Error(notInstalled(name));
  return program;
}

async function installTool(name) {
  for (const source of sources(name)) {
    if (locate(name)) return;
    process.stderr.write(`Installing ${name}...\n`);
    try {
      await source.install();
    } catch (error) {
      process.stderr.write(`Could not install ${name}: ${error.message}\n`);
    }
  }
}

function sources(name) {
  if (!Object.hasOwn(TOOLS, name)) throw new Error(`Unknown tool "${name}". Known: ${Object.keys(TOOLS).join(', ')}.`);
  return TOOLS[name];
}

const expand = (names) => names.flatMap((name) => GROUPS[name] ?? name);
const locate = (name) =>
  sources(name)
    .map((source) => source.locate())
    .find(Boolean);
const notInstalled = (what) => `Not installed: ${what}. \`npm test\` installs the tools, or says why it cannot.`;
