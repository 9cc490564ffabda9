import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withUnfinished } from '../service/runtime/unfinished-files.ts';

export const EXIT = { rejectedOrFailed: 1, wrongCall: 2 } as const;

/** Names and reasons quote files, whose escape sequences must not reach the terminal. */
function harmless(text: string): string {
  return text.replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** Results go to standard output. */
export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Everything else goes to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

export function withScratchFolder<Result>(
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  return withUnfinished(mkdtempSync(join(tmpdir(), 'concord-')), work);
}
