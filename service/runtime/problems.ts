import {
  CANCELLED,
  ConcordError,
  type ErrorCode,
  messageOf,
  type Outcome,
  type Problem,
  systemCodeOf,
} from '../../core/util/errors.ts';

/** By the start of SQLite's or the operating system's error code. */
const KNOWN_FAILURES: [prefix: RegExp, code: ErrorCode, advice: string][] = [
  [
    /^(SQLITE_FULL|ENOSPC|EDQUOT|EFBIG)/,
    'disk-full',
    'The disk is full. Free some space and try again.',
  ],
  [
    /^(SQLITE_READONLY|SQLITE_PERM|EROFS|EACCES|EPERM)/,
    'read-only',
    'Concord may not write to this file. Check its permissions, then open it again.',
  ],
  [/^SQLITE_(BUSY|LOCKED)/, 'busy', 'Another program is writing to the study. Try again.'],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    'damaged',
    'The study file is damaged. Keep it, and restore a backup.',
  ],
  // A quota, or a limit on a file's size, reaches SQLite as a plain failure to write.
  [
    /^SQLITE_IOERR(_WRITE|_SHMSIZE)?$/,
    'disk-full',
    'The disk refused a write, and may be full. Free some space and try again.',
  ],
  [/^SQLITE_IOERR/, 'unavailable', 'The disk could not be read or written.'],
  [/^(SQLITE_CANTOPEN|ENOENT|ENOTDIR|EISDIR)/, 'not-found', 'The file could not be opened.'],
];

const HELD_OPEN =
  'Another program, such as Excel, seems to have this file open. Close it there, and try again.';

/** Windows refuses to open (EBUSY) or to replace (EPERM) a file that another program has open. */
function isHeldOpen(error: unknown): boolean {
  if (process.platform !== 'win32') return false;
  const isRename = error instanceof Error && 'syscall' in error && error.syscall === 'rename';
  const code = systemCodeOf(error);
  return code === 'EBUSY' || (code === 'EPERM' && isRename);
}

export function problemOf(error: unknown): Problem {
  if (error instanceof ConcordError) return { code: error.code, message: error.message };
  if (error instanceof Error && error.name === 'AbortError') return CANCELLED;
  if (isHeldOpen(error)) return { code: 'busy', message: `${HELD_OPEN} (${messageOf(error)})` };
  const systemCode = systemCodeOf(error);
  const known = KNOWN_FAILURES.find(([prefix]) => prefix.test(systemCode));
  if (known) return { code: known[1], message: `${known[2]} (${messageOf(error)})` };
  console.error(error);
  return { code: 'internal', message: `Something went wrong inside Concord: ${messageOf(error)}` };
}

/** Never rejects: whatever `work` throws becomes a value that can cross to another thread. */
export async function outcomeOf<Value>(
  work: () => Value | Promise<Value>,
): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, error: problemOf(error) };
  }
}
