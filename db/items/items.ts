import type { TrajectoryEntry } from '../../core/import/entries.ts';
import { endingOf } from '../../core/import/logs/index.ts';
import { conditionIn, type RunNames } from '../../core/model/condition.ts';
import {
  identityOf,
  type Step,
  sourceKey,
  type Trajectory,
  type Transcript,
} from '../../core/model/trajectory.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { canonicalJson } from '../../core/util/json.ts';
import { readingItem, requireIntact } from '../integrity/damage.ts';
import { parseStored } from '../integrity/stored-json.ts';
import type { Connection } from '../sqlite/connection.ts';
import { checksumOf, contentId } from '../sqlite/hash.ts';
import {
  readSourceRecord,
  readTranscript,
  type SourceRecord,
  transcriptRow,
  writeTranscript,
} from '../text/transcripts.ts';

const REQUEST_LENGTH = 200;

export interface ItemRef {
  key: number;
  id: string;
  /** Null for an item with no transcript. */
  stepCount: number | null;
}

/** The columns of an `ItemRef`. */
export const REF = 'key, id, step_count AS stepCount';

/**
 * A condition that a column holds one of these items' keys. Without any list, it always holds.
 * Its text varies without end, so it is for `tuples`, which keeps no statement.
 */
export function among(column: string, keys?: number[]): string {
  return keys ? `${column} IN (SELECT value FROM json_each('[${keys.join()}]'))` : 'true';
}

/** Puts task 9 before task 10, by writing each number's length in front of it. */
export function sortKey(name: string): string {
  return name.replace(/\d+/g, (digits) => String(digits.length).padStart(2, '0') + digits);
}

export function findItem(db: Connection, id: string): ItemRef | undefined {
  return db.get<ItemRef>(`SELECT ${REF} FROM items WHERE id = ?`, id);
}

export function requireItem(db: Connection, id: string): ItemRef {
  const item = findItem(db, id);
  if (!item) throw new ConcordError('not-found', `The study has no trajectory ${id}.`);
  return item;
}

export function itemByKey(db: Connection, key: number): ItemRef | undefined {
  return db.get<ItemRef>(`SELECT ${REF} FROM items WHERE key = ?`, key);
}

/**
 * An item's run by its real name, which `run` itself keeps from blind raters. An item with no
 * transcript keeps its run among its metadata, since a null `run` marks it as one.
 */
export const RUN_OF_ITEM = `coalesce(real_run, run, revealing ->> 'run')`;

/** The start of what the user first asked, by which lists show a trajectory. */
export function requestIn(steps: Step[]): string {
  const opening = steps.find((step) => step.role === 'user' && step.text.trim() !== '');
  return (opening?.text.trim().slice(0, REQUEST_LENGTH) ?? '').toWellFormed();
}

/** A trajectory in the form that the study keeps. Making one needs no study. */
export function rowOf(entry: TrajectoryEntry) {
  const { trajectory } = entry;
  const { suite, run, task, trial, steps } = trajectory;
  const tools = new Set(steps.flatMap((step) => step.toolCalls.map(({ name }) => name)));
  return {
    id: contentId(identityOf(trajectory)),
    sourceKey: sourceKey(trajectory),
    loggedId: entry.loggedId ?? null,
    suite,
    baseRun: run,
    condition: canonicalJson(entry.condition ?? conditionIn(trajectory)),
    task,
    trial,
    sortKey: sortKey(`${task} ${trial}`),
    stepCount: steps.length,
    ending: endingOf(entry.format, entry.record, steps),
    request: requestIn(steps),
    tools: JSON.stringify([...tools]),
    metadata: JSON.stringify(trajectory.metadata),
    revealing: JSON.stringify(trajectory.revealing),
    transcript: transcriptRow(trajectory, {
      ...entry,
      place: `${entry.file}, ${entry.location}`,
    }),
  };
}

export type TrajectoryRow = ReturnType<typeof rowOf>;

export function insertTrajectory(
  db: Connection,
  row: TrajectoryRow,
  { id, otherId, blind, real }: RunNames & { id: string; otherId: string | null },
  importKey: number,
): ItemRef {
  const { stepCount } = row;
  const key = db.run(
    `INSERT INTO items (id, other_id, source_key, logged_id, suite, base_run, condition, run, real_run,
                        task, trial, sort_key, step_count, ending, request, tools, metadata, revealing, import)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[id, otherId, row.sourceKey, row.loggedId, row.suite, row.baseRun, row.condition],
    ...[blind, real === blind ? null : real, row.task, row.trial, row.sortKey, stepCount],
    ...[row.ending, row.request, row.tools, row.metadata, row.revealing, importKey],
  );
  const columns = writeTranscript(db, key, row.transcript);
  // The same as `sealTrajectory`, which would take a fifth of this function's time to read it back.
  const names = [id, row.suite, row.task, row.trial, stepCount, row.request, row.tools];
  const sums = [checksumOf(...names, ...columns), checksumOf(row.metadata, row.revealing)];
  db.run('INSERT INTO checksums VALUES (?, ?, ?)', key, ...sums);
  return { key, id, stepCount };
}

/** Ratings that came first give up the id, and are joined to the trajectory when the import ends. */
export function freeId(db: Connection, id: string): void {
  db.run(
    `UPDATE items SET logged_id = id, id = 'rated ' || id WHERE id = ? AND step_count IS NULL`,
    id,
  );
}

export function hasLooseItems(db: Connection): boolean {
  return db.get('SELECT 1 FROM items WHERE run IS NULL') !== undefined;
}

/** An item with no transcript reads as a trajectory with no steps, named by its id. */
export function readTrajectory(db: Connection, item: ItemRef): Trajectory {
  const row = db.get<Record<Exclude<keyof Trajectory, keyof Transcript>, string>>(
    `SELECT coalesce(run, '') AS run, iif(run IS NULL, id, task) AS task, trial, suite, metadata, revealing
     FROM items WHERE key = ?`,
    item.key,
  );
  if (!row) throw new ConcordError('not-found', `The study has no trajectory ${item.id}.`);
  const { run, task, trial, suite } = row;
  const { context = { system: null, tools: [], initialState: null }, steps = [] } =
    readTranscript(db, item.key) ?? {};
  const [metadata, revealing] = readingItem(
    db,
    item.key,
    'The metadata',
    () =>
      [
        parseStored('items.metadata', row.metadata),
        parseStored('items.revealing', row.revealing),
      ] as const,
  );
  return { run, task, trial, suite, context, steps, metadata, revealing };
}

/** For a copy that leaves the study, where nothing could tell any more that it was damaged. */
export function readIntactTrajectory(db: Connection, item: ItemRef): Trajectory {
  requireIntact(db, item.key);
  return readTrajectory(db, item);
}

export function readSource(db: Connection, item: ItemRef): SourceRecord {
  const source = readSourceRecord(db, item.key);
  if (!source) throw new ConcordError('not-found', `${item.id} has ratings but no transcript.`);
  return source;
}

export function lastKey(db: Connection): number {
  return db.get<{ last: number | null }>('SELECT max(key) AS last FROM items')?.last ?? 0;
}

/** In the order of import. `run` and `task` are null where a loose item lacks them. */
export function listItems(
  db: Connection,
): (ItemRef & { run: string | null; task: string | null })[] {
  return db.all(`SELECT ${REF}, ${RUN_OF_ITEM} AS run, task FROM items ORDER BY key`);
}

export function countByRun(db: Connection): { name: string | null; trajectories: number }[] {
  return db.all('SELECT run AS name, count(*) AS trajectories FROM items GROUP BY run');
}
