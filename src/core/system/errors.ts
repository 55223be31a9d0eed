export type ErrorCode =
  | 'usage'
  | 'bad-config'
  | 'no-project'
  | 'no-session'
  | 'unknown-session'
  | 'ambiguous-session'
  | 'unreadable-session'
  | 'unknown-agent'
  | 'missing-agent'
  | 'launch-failed'
  | 'untrusted'
  | 'cancelled'
  | 'busy'
  | 'refused'
  | 'under-way'
  | 'no-brief'
  | 'no-checkpoint'
  | 'no-trip'
  | 'no-baton'
  | 'bad-baton'
  | 'git-failed'
  | 'no-clipboard';

/** A failure that the user can act on. The message names the cause and the next step. */
export class RelayError extends Error {
  override readonly name = 'RelayError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function invalidFile(file: string, reason: string, line?: number): RelayError {
  return new RelayError('bad-config', `${file}${line ? `, line ${line}` : ''}: ${reason}. Fix the file and try again.`);
}

const WRITE_FAULTS: Record<string, string | undefined> = {
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'your disk quota is used up. Free some space',
  EROFS: 'the file system is read-only. Make it writable',
  EACCES: 'permission is denied. Make it writable',
};

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { syscall, path, dest = path } = error as NodeJS.ErrnoException & { dest?: string };
  const code = codeOf(error);
  // EACCES also comes from reading, and ENOSPC from having too many watches.
  const isWrite = code === 'EACCES' ? syscall === 'write' || syscall === 'mkdir' : syscall !== 'watch';
  const fault = isWrite && WRITE_FAULTS[code];
  return fault ? `Cannot write${dest ? ` ${dest}` : ''}: ${fault}, then try again.` : error.message;
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && codes.includes(codeOf(error));
}

function codeOf({ code = '', syscall, message }: NodeJS.ErrnoException): string {
  // Node 26's `rmSync` has no code for this one.
  return syscall === 'rm' && message.includes('Read-only file system') ? 'EROFS' : code;
}
