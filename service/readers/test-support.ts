import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { ImportEntry, ImportOptions } from '../../core/import/entries.ts';
import { BUILT_IN_RUBRICS } from '../../core/rubrics/index.ts';
import type { KnownQuestions } from '../../core/tables/import-questions.ts';
import { readEntries } from './read-entries.ts';

export const NEW_STUDY: KnownQuestions = {
  questions: Object.values(BUILT_IN_RUBRICS).flatMap(({ questions }) => questions),
  fixed: [],
};

/** A folder of these files that lasts as long as the test. */
export function folderOf(files: Record<string, string | Buffer>): string {
  const folder = mkdtempSync(join(tmpdir(), 'concord-readers-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function fileOf(content: string | Buffer, name = 'input'): string {
  return join(folderOf({ [name]: content }), name);
}

export function jsonLines(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** Everything that an import would be given, sorted by kind. */
export async function read(
  paths: string | string[],
  options: ImportOptions = {},
  known = NEW_STUDY,
) {
  const entries: ImportEntry[] = [];
  for await (const entry of readEntries([paths].flat(), options, known)) entries.push(entry);
  const logs = entries.filter((entry) => entry.kind === 'trajectory');
  const ratings = entries.filter((entry) => entry.kind === 'ratings');
  const rated = [...logs, ...ratings];
  return {
    entries,
    logs,
    ratings,
    trajectories: logs.map(({ trajectory }) => trajectory),
    labels: rated.flatMap(({ labels }) => labels),
    verdicts: rated.flatMap(({ verdicts }) => verdicts),
    questions: entries.flatMap((entry) => (entry.kind === 'questions' ? entry.questions : [])),
    skipped: entries.filter((entry) => entry.kind === 'skipped'),
    rejected: entries.flatMap((entry) =>
      entry.kind === 'rejected' ? `${entry.location}: ${entry.reason}` : [],
    ),
  };
}
