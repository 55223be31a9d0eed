import { createCipheriv, createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { listFolder, sweepDrafts, writePrivateFile } from '../../system/files';
import { fingerprint } from '../../system/ids';
import { parseFields } from '../../system/json';
import { mustBeInside, type Writes } from './files';

/** Saved before a change and deleted after it, so that the next command can settle one that was cut short. */
export interface Journal {
  files: Replacement[];
  close?: Closing;
}

interface Replacement {
  file: string;
  /** The fingerprint of the new text. */
  after: string;
  /** Absent for a new file. Version 1 has no `iv`, and is not encrypted. */
  before?: { base64: string; iv?: string; mode: number };
  inNewFolder: boolean;
}

export interface Closing {
  /** In the message of each of its commits. */
  stamp: string;
  tag: string;
  /** Each git repository's HEAD at the start, by folder. */
  heads: Record<string, string>;
  /** Set once every commit is made. From then on the close is finished, not taken back. */
  commits?: { dir: string; hash: string }[];
}

const VERSION = 2;

export function saveJournal(journalFile: string, journal: Journal): void {
  writePrivateFile(journalFile, JSON.stringify({ version: VERSION, ...journal }));
}

export function readJournal(journalFile: string): Journal | undefined {
  const saved = existsSync(journalFile) ? parseFields(readFileSync(journalFile, 'utf8')) : undefined;
  return saved?.version === VERSION || saved?.version === 1 ? (saved as unknown as Journal) : undefined;
}

/** Leaves the journal for the caller to settle. */
export function writeJournalled(journalFile: string, root: string, writes: Writes, close?: Closing): Journal {
  const changes = [...writes].flatMap(([path, text]) => {
    const file = mustBeInside(root, path);
    const bytes = existsSync(file) ? readFileSync(file) : undefined;
    if (bytes?.toString() === text) return [];
    const iv = randomBytes(16).toString('base64');
    const before = bytes && {
      base64: crypt(bytes, text, iv).toString('base64'),
      iv,
      mode: statSync(file).mode & 0o777,
    };
    const after = fingerprint(text.toWellFormed());
    return { text, replacement: { file, after, before, inNewFolder: !existsSync(dirname(file)) } };
  });
  const journal = { files: changes.map(({ replacement }) => replacement), close };
  saveJournal(journalFile, journal);
  for (const { text, replacement } of changes) {
    mkdirSync(dirname(replacement.file), { recursive: true });
    writePrivateFile(replacement.file, text, replacement.before?.mode ?? 0o666);
  }
  return journal;
}

export function isWritten({ file, after }: Replacement): boolean {
  return existsSync(file) && fingerprint(readFileSync(file, 'utf8')) === after;
}

/** A file that someone has edited since stays as they left it. */
export function restoreFiles({ files }: Journal): void {
  for (const replacement of files.toReversed()) {
    const { file, before, inNewFolder } = replacement;
    sweepDrafts(file);
    if (isWritten(replacement)) {
      if (before) writePrivateFile(file, oldBytesOf(file, before), before.mode);
      else rmSync(file);
    }
    const folder = dirname(file);
    if (inNewFolder && existsSync(folder) && listFolder(folder).length === 0) rmdirSync(folder);
  }
}

function oldBytesOf(file: string, { base64, iv }: NonNullable<Replacement['before']>): Buffer {
  const stored = Buffer.from(base64, 'base64');
  return iv === undefined ? stored : crypt(stored, readFileSync(file, 'utf8'), iv);
}

/**
 * The old text may hold a secret, yet must come back exactly. It is wanted only while the file holds the new text, so
 * that is its key, and the journal alone reveals nothing. In this mode the same call encrypts and decrypts.
 */
function crypt(bytes: Buffer, newText: string, iv: string): Buffer {
  const key = createHash('sha256').update(newText).digest();
  return createCipheriv('aes-256-ctr', key, Buffer.from(iv, 'base64')).update(bytes);
}
