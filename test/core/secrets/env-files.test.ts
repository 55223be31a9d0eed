import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { redact } from '../../../src/core/secrets/finding';
import { createScanner } from '../../../src/core/secrets/scanner';
import { seeded } from '../../rig/secrets.mjs';

const value = seeded(7)(24);
const HIDDEN = 'saw [REDACTED:env-value] there';

let project: string;
beforeEach(() => {
  project = mkdtempSync(join(tmpdir(), 'relay-env-'));
});
afterEach(() => rmSync(project, { recursive: true }));

function scannerWith(content: string | Buffer, file = '.env', allow: string[] = []) {
  writeFileSync(join(project, file), content);
  return createScanner({ allow, projectDirs: [project] });
}
const mention = async (scanner: ReturnType<typeof createScanner>, text: string) =>
  (await redact(scanner, `saw ${text} there`)).text;

test.each([
  ['a plain line', `DB_PASSWORD=${value}`],
  ['a BOM', `\uFEFFDB_PASSWORD=${value}\n`],
  ['CRLF', `PORT=3000\r\nDB_PASSWORD=${value}\r\nDEBUG=1\r\n`],
  ['UTF-16, as PowerShell writes it', Buffer.from(`\uFEFFDB_PASSWORD=${value}\r\n`, 'utf16le')],
  ['double quotes', `DB_PASSWORD="${value}"\n`],
  ['single quotes', `DB_PASSWORD='${value}'\n`],
  ['export', `export DB_PASSWORD=${value}\n`],
  ['spaces around the sign', `DB_PASSWORD = ${value}\n`],
  ['comments', `# the team's database\nDB_PASSWORD=${value} # rotated\n`],
  ['an empty value before it', `EMPTY=\nDB_PASSWORD=${value}\n`],
  ['shell lines', `use nix\n\nexport DB_PASSWORD=${value}\n`],
  ['a name that says nothing', `ACME=${value}\n`],
  ['a URL around it', `DATABASE_URL=postgres://app:${value}@db/main\n`],
])('finds a value from a file with %s', async (_, content) => {
  expect(await mention(scannerWith(content), value)).toBe(HIDDEN);
});

test.each(['.env.local', '.env.production', 'prod.env', '.envrc'])('reads %s', async (file) => {
  expect(await mention(scannerWith(`API_KEY=${value}`, file), value)).toBe(HIDDEN);
});

test.each(['.env.example', '.env.sample', 'notes.txt'])('does not read %s', async (file) => {
  expect(await mention(scannerWith(`API_KEY=${value}`, file), value)).toContain(value);
});

test('finds a value that is escaped for JSON or a URL', async () => {
  const awkward = `${value.slice(0, 8)}"/@${value.slice(8)}`;
  const scanner = scannerWith(`DB_PASSWORD='${awkward}'`);
  for (const spelling of [awkward, JSON.stringify(awkward).slice(1, -1), encodeURIComponent(awkward)]) {
    expect(await mention(scanner, spelling)).toBe(HIDDEN);
  }
});

test.each([
  ['NODE_ENV', 'development'],
  ['DB_PASSWORD', 'postgres'],
  ['DB_PASSWORD', 'sunshine'],
  ['API_KEY', 'your-api-key-here'],
  ['LLM', 'gpt-4o-mini-2024-07-18'],
  ['BASE_URL', 'https://api.acme.dev/v2'],
  ['CLIENT_ID', value],
])('leaves the value of %s=%s alone', async (name, ordinary) => {
  expect(await mention(scannerWith(`${name}=${ordinary}\n`), ordinary)).toBe(`saw ${ordinary} there`);
});

test('lets the allow list spare a value', async () => {
  expect(await mention(scannerWith(`API_KEY=${value}`, '.env', [value]), value)).toContain(value);
});

test('changes the key when a secret changes, and only then', () => {
  const { key } = scannerWith(`API_KEY=${value}\nPORT=1`);
  expect(scannerWith(`API_KEY=${value}\nPORT=2`).key).toBe(key);
  expect(scannerWith(`API_KEY=${value}2\nPORT=1`).key).not.toBe(key);
});

test('passes over a folder named .env and a project that is gone', async () => {
  mkdirSync(join(project, '.env'));
  writeFileSync(join(project, '.env.local'), `API_KEY=${value}`);
  const scanner = createScanner({ allow: [], projectDirs: [join(project, 'gone'), project] });
  expect(await mention(scanner, value)).toBe(HIDDEN);
});

test("reads the env files of a repository's packages", async () => {
  for (const folder of ['.git', 'apps/api']) mkdirSync(join(project, folder), { recursive: true });
  writeFileSync(join(project, '.git/HEAD'), 'ref: refs/heads/main\n');
  expect(await mention(scannerWith(`API_KEY=${value}`, 'apps/api/.env'), value)).not.toContain(value);
});
