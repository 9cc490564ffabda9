import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withUnfinished } from '../service/runtime/unfinished-files.ts';

export const EXIT = { rejectedOrFailed: 1, wrongCall: 2 } as const;

/** Names and reasons quote files, whose escape sequences must not reach the terminal. */
export function harmless(text: string): string {
  return text.replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

let hasStatusLine = false;

/** Replaces the unfinished last line of a terminal. Whatever is printed next clears it. */
export function setStatusLine(line: string): void {
  if (!hasStatusLine && line === '') return;
  hasStatusLine = line !== '';
  process.stderr.cursorTo(0);
  process.stderr.write(line);
  process.stderr.clearLine(1);
}

/** Results go to standard output. */
export function print(text: string): void {
  setStatusLine('');
  process.stdout.write(`${harmless(text)}\n`);
}

export function printJson(value: unknown): void {
  setStatusLine('');
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Everything else goes to standard error. */
export function tell(text: string): void {
  setStatusLine('');
  process.stderr.write(`${harmless(text)}\n`);
}

export function withScratchFolder<Result>(
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  return withUnfinished(mkdtempSync(join(tmpdir(), 'concord-')), work);
}
