import type { ImportEntry, ImportOptions, TrajectoryEntry } from '../../core/import/entries.ts';
import type { KnownQuestions } from '../../core/import/tables/import-questions.ts';
import { rowOf, type TrajectoryRow } from '../../db/items/items.ts';
import { readEntries } from './readers/read-entries.ts';
import { type Sibling, sizeOf, withSiblings } from './siblings.ts';

const BATCH = { entries: 100, characters: 1_000_000 };

export interface Reading {
  paths: string[];
  options: ImportOptions;
  known: KnownQuestions;
}

/** With its id worked out and its transcript as text, which is cheap to hand to another thread. */
export type ReadyTrajectory = Omit<TrajectoryEntry, 'trajectory' | 'record' | 'neutralFields'> & {
  row: TrajectoryRow;
  /** On the first of each run in a file: what that run holds there, this one included. */
  siblings?: Sibling[];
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

/** Equal answers to one prompt are common, and each of them counts towards a rate. */
async function* readReady({ paths, options, known }: Reading): AsyncGenerator<ReadyEntry> {
  const seen = new Map<string, number>();
  let file = '';
  for await (const entry of readEntries(paths, options, known)) {
    if (entry.kind !== 'trajectory' || !entry.isUnnumbered) {
      yield readied(entry);
      continue;
    }
    if (entry.file !== file) seen.clear();
    file = entry.file;
    const ready = readied(entry);
    const key = ready.row.id + ready.row.condition;
    const attempt = (seen.get(key) ?? 0) + 1;
    seen.set(key, attempt);
    yield attempt === 1
      ? ready
      : readied({ ...entry, trajectory: { ...entry.trajectory, trial: String(attempt) } });
  }
}

/** Does all of an import's work that needs no study. */
export async function* readBatches(reading: Reading): AsyncGenerator<ReadyEntry[]> {
  const batch: ReadyEntry[] = [];
  let characters = 0;
  for await (const entry of withSiblings(readReady(reading))) {
    batch.push(entry);
    characters += sizeOf(entry);
    if (batch.length < BATCH.entries && characters < BATCH.characters) continue;
    yield batch.splice(0);
    characters = 0;
  }
  yield batch;
}
