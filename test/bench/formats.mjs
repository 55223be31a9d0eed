import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../rig/paths.mjs';
import { code } from './filler.mjs';
import { int, uuid } from './random.mjs';

/** Large sessions of the other agents: a recorded session over and over, with new ids, file names and file contents. */

export const fixture = (name) => readFileSync(join(repository, 'test/fixtures', name));
/** Not the key `call_id`. */
const ID = /\b(?:[\da-f]{8}-[\da-f-]{27}|[\da-f]{32}|(?:call|msg|prt)_\w+|\w+_\d{13}_\d)\b(?!":)/g;

export function vary(json, round) {
  const source = JSON.stringify(code(int(5, 150)).join('\n')).slice(1, -1);
  return json
    .replace(ID, (id) => `${id}-${round}`)
    .replaceAll('cart', `cart${round % 300}`)
    .replace(/export function total\(items\) \{(?=\\n)|HANDOFF_IGNORED_MARK/g, () => source);
}

function recorded(name, sandbox) {
  const text = String(fixture(name)).replace(/\/home\/demo\/shop(?:-\w+)?/g, sandbox.project);
  const [header, ...body] = text.split(/(?<=\n)/);
  return { header, body: body.join('') };
}

function writeLog(name, sandbox, path, mb) {
  const { header, body } = recorded(name, sandbox);
  const file = sandbox.write(join(sandbox.home, path), header);
  let round = 0;
  const append = () => {
    const text = vary(body, ++round);
    appendFileSync(file, text);
    return text.length;
  };
  for (let bytes = 0; bytes < mb * 2 ** 20;) bytes += append();
  return { jsonl: file, append };
}

const CODEX = 'codex/0.177-exec-direct-tools-plan.jsonl';

/** Each writes one session, and gives its records as a JSONL file, and a way to add to it. */
export const FORMATS = {
  Codex: (sandbox, mb) => writeLog(CODEX, sandbox, `.codex/sessions/2027/01/02/rollout-${uuid()}.jsonl`, mb),
  Gemini(sandbox, mb) {
    sandbox.write(join(sandbox.home, '.gemini/tmp/shop/.project_root'), sandbox.project);
    return writeLog('gemini/0.72-limit-stopped.jsonl', sandbox, '.gemini/tmp/shop/chats/session-1-c2a1d8ae.jsonl', mb);
  },
  Copilot: (sandbox, mb) =>
    writeLog('copilot/1.0-events-rate-limit.jsonl', sandbox, `.copilot/session-state/${uuid()}/events.jsonl`, mb),
  OpenCode: writeDatabase,
};

/** In a process of its own: sql.js holds the whole database, and a large parent slows every start that is timed. */
function writeDatabase(sandbox, mb) {
  const file = join(sandbox.home, '.local/share/opencode/opencode.db');
  const jsonl = sandbox.write(join(sandbox.root, 'rows.jsonl'), '');
  const script = join(repository, 'test/bench/grow-database.mjs');
  const grow = (bytes) => execFileSync(process.execPath, [script, file, jsonl, sandbox.project, String(bytes)]);
  sandbox.write(file, fixture('opencode/opencode.db'));
  grow(mb * 2 ** 20);
  return { jsonl, append: () => grow(1) };
}

/** Codex files its sessions by date alone, so these stand between a project and its own. */
export function writeCodexSessionsElsewhere(sandbox, count) {
  for (let index = 0; index < count; index++) {
    const { header, body } = recorded(CODEX, { project: `/work/project-${index % 50}` });
    const day = new Date(Date.now() - Math.floor(index / 30) * 86_400_000).toISOString().slice(0, 10);
    const name = `${day.replaceAll('-', '/')}/rollout-${day}T09-00-00-${uuid()}.jsonl`;
    // The recording leaves out Codex's instructions, which are most of a first line.
    const instructions = `"instructions":"${'Follow the rules. '.repeat(1000)}","cwd"`;
    sandbox.write(join(sandbox.home, '.codex/sessions', name), header.replace('"cwd"', instructions) + body);
  }
}
