import type { ImportEntry, ImportOptions, TrajectoryEntry } from '../../core/import/entries.ts';
import type { KnownQuestions } from '../../core/tables/import-questions.ts';
import { rowOf, type TrajectoryRow } from '../../db/items.ts';
import { readEntries } from '../readers/read-entries.ts';

const BATCH = { entries: 100, characters: 1_000_000 };

export interface Reading {
  paths: string[];
  options: ImportOptions;
  known: KnownQuestions;
}

/** With its id worked out and its transcript as text, which is cheap to hand to another thread. */
export type ReadyTrajectory = Omit<TrajectoryEntry, 'trajectory' | 'record' | 'neutralFields'> & {
  row: TrajectoryRow;
};

export type ReadyEntry = Exclude<ImportEntry, TrajectoryEntry> | ReadyTrajectory;

export function readied<Entry extends ImportEntry>(
  entry: Entry,
): Exclude<Entry, TrajectoryEntry> | ReadyTrajectory;
export function readied(entry: ImportEntry): ReadyEntry {
  if (entry.kind !== 'trajectory') return entry;
  const { trajectory: _, record: __, neutralFields: ___, ...rest } = entry;
  return { ...rest, row: rowOf(entry) };
}

/** Does all of an import's work that needs no study. */
export async function* readBatches({
  paths,
  options,
  known,
}: Reading): AsyncGenerator<ReadyEntry[]> {
  const batch: ReadyEntry[] = [];
  let characters = 0;
  for await (const entry of readEntries(paths, options, known)) {
    const ready = readied(entry);
    batch.push(ready);
    if (ready.kind === 'trajectory') {
      characters += ready.row.steps.length + ready.row.record.length;
      for (const { bytes } of ready.images ?? []) characters += bytes.length;
    }
    if (batch.length < BATCH.entries && characters < BATCH.characters) continue;
    yield batch.splice(0);
    characters = 0;
  }
  yield batch;
}
