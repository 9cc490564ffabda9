import { ConcordError, type ErrorCode, messageOf, type Problem } from '../core/errors.ts';

/** By the start of SQLite's or the operating system's error code. */
const KNOWN_FAILURES: [prefix: RegExp, code: ErrorCode, advice: string][] = [
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, 'disk-full', 'The disk is full. Free some space and try again.'],
  [
    /^(SQLITE_READONLY|SQLITE_PERM|EROFS|EACCES|EPERM)/,
    'read-only',
    'Concord may not write to this file. Check its permissions, and that it has not been moved.',
  ],
  [/^SQLITE_(BUSY|LOCKED)/, 'busy', 'Another program is writing to the study. Try again.'],
  [/^SQLITE_CORRUPT/, 'damaged', 'The study file is damaged. Keep it, and open a backup.'],
  [/^SQLITE_IOERR/, 'unavailable', 'The disk could not be read or written, and may be full.'],
  [/^(SQLITE_CANTOPEN|ENOENT|ENOTDIR|EISDIR)/, 'not-found', 'The file could not be opened.'],
];

export function problemOf(error: unknown): Problem {
  if (error instanceof ConcordError) return { code: error.code, message: error.message };
  const systemCode = error instanceof Error && 'code' in error ? String(error.code) : '';
  const known = KNOWN_FAILURES.find(([prefix]) => prefix.test(systemCode));
  if (known) return { code: known[1], message: `${known[2]} (${messageOf(error)})` };
  console.error(error);
  return { code: 'internal', message: `Something went wrong inside Concord: ${messageOf(error)}` };
}
