export const ERROR_CODES = [
  /** The call itself was wrong: an unknown method, a bad parameter or flag. */
  'invalid-request',
  /** A file or value from outside cannot be used. */
  'unusable-input',
  'not-found',
  /** The study's blinding mode hides this from the rater. */
  'withheld',
  /** The caller's role or name does not allow the call. */
  'forbidden',
  'cancelled',
  'not-a-study',
  'newer-format',
  'damaged',
  /** The study's file was moved, replaced or deleted while it was open. */
  'displaced',
  'read-only',
  'disk-full',
  'busy',
  /** The service stopped or cannot be reached, so the call may not have happened. */
  'unavailable',
  'internal',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface Problem {
  code: ErrorCode;
  /** A sentence for the user that names the place and the cause. */
  message: string;
}

/** Errors cross process boundaries as values, because a thrown one would lose its code. */
export type Outcome<Value> = { ok: true; value: Value } | { ok: false; error: Problem };

export class ConcordError extends Error implements Problem {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.name = 'ConcordError';
    this.code = code;
  }
}

export const CANCELLED: Problem = { code: 'cancelled', message: 'It was cancelled.' };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** SQLite's or the operating system's code for an error, such as `ENOSPC`. Empty if it has none. */
export function systemCodeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome.value;
  throw new ConcordError(outcome.error.code, outcome.error.message);
}
