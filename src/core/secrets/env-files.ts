import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import { isWorkingTree } from '../system/project';
import { classifyName } from './names';
import { hasRandomRun, looksGenerated } from './randomness';
import { findByRules } from './rules';
import { isLocation, isSecretLiteral } from './values';
import { readText } from '../system/text-file';

const ENV_FILE = /^\.env\.|\.env$|^\.envrc$/;
const TEMPLATE_FILE = /(?:^|[._-])(?:example|sample|template|dist)(?:\.|$)/i;
const WORKSPACES = /^(?:apps|packages|services)$/;
const NO_PACKAGE = /^(?:\.|(?:node_modules|vendor|target|dist|build|data|tests?)$)/;
const MAX_PACKAGES = 200;
const MAX_FILE_BYTES = 256 * 1024;
/** A shorter value would turn up in unrelated text. */
const MIN_LENGTH = 8;
/** Names of values that are random and still no secret. */
const IDENTIFIER =
  /(?:^|_)(?:ID|UUID|SHA|HASH|COMMIT|REVISION|VERSION|TAG|HOST|BUCKET|MODEL|PUBLIC|PUBLISHABLE)(?:_|$)/i;

/** The secret values in the env files of `folders` and of their packages, in each spelling that a transcript may show. */
export function readEnvSecrets(folders: readonly string[]): string[] {
  const secrets = [...new Set(folders.flatMap(withPackages))]
    .flatMap(listEnvFiles)
    .flatMap(readVariables)
    .flatMap(([name, value]) => secretsIn(name, value))
    .filter((secret) => secret.length >= MIN_LENGTH && !/^[A-Z]?[a-z]{1,15}$/.test(secret));
  return [
    ...new Set(
      secrets.flatMap((secret) => [
        secret,
        JSON.stringify(secret).slice(1, -1),
        encodeURIComponent(secret.toWellFormed()),
      ]),
    ),
  ];
}

function secretsIn(name: string, value: string): string[] {
  if (value.length < MIN_LENGTH) return [];
  const bar = classifyName(name)?.bar;
  if (bar && !value.includes('\n') && isSecretLiteral(value, bar)) return [value];
  const parts = findByRules(value).flatMap(({ start, end }) => value.slice(start, end).split(/\n|\\n/));
  if (parts.length > 0 || IDENTIFIER.test(name)) return parts;
  return isOpaque(value) ? [value] : [];
}

function isOpaque(value: string): boolean {
  if (value.length < 16 || isLocation(value) || /^[\w.@-]+\.[a-z]{2,}(?::\d+)?$/.test(value)) return false;
  // Slugs such as `gpt-4o-mini-2024-07-18` are made of short pieces too.
  const generated = /^[a-z\d._:/,-]+$/.test(value) ? hasRandomRun(value) : looksGenerated(value);
  return generated && isSecretLiteral(value, 'key');
}

export function isEnvFile(name: string): boolean {
  return ENV_FILE.test(name) && !TEMPLATE_FILE.test(name);
}

/** A repository's top folders, and the members of a monorepo. A full walk would be too slow for every run. */
function withPackages(folder: string): string[] {
  if (!isWorkingTree(folder)) return [folder];
  const top = subfolders(folder);
  const members = top.filter((path) => WORKSPACES.test(basename(path))).flatMap(subfolders);
  return [folder, ...[...top, ...members].slice(0, MAX_PACKAGES)];
}

function subfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !NO_PACKAGE.test(entry.name))
      .map(({ name }) => join(folder, name));
  } catch {
    // An unreadable folder must not stop a handoff.
    return [];
  }
}

function listEnvFiles(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => isEnvFile(name))
      .map((name) => join(folder, name));
  } catch {
    // A session can outlive its folder.
    return [];
  }
}

function readVariables(file: string): [string, string][] {
  try {
    // `.env` may be a Python environment, or a pipe from a password manager that would block a read.
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return [];
    const variables = Object.entries(parseEnv(readText(file)) as Record<string, string>);
    // Node 20 takes any shell lines before a name for part of it.
    return variables.map(([name, value]) => [name.trim().split(/\s/).at(-1) ?? name, value]);
  } catch {
    // A dangling link or an unreadable file must not stop a handoff; the rules still apply.
    return [];
  }
}
