import { ConcordError } from '../core/errors.ts';
import type { TrajectoryEntry } from '../core/import/entries.ts';
import type { JsonObject } from '../core/json.ts';
import { identityOf, type Metadata, sourceKey, type Trajectory } from '../core/trajectory.ts';
import type { Connection } from './connection.ts';
import { contentId } from './hash.ts';

const REQUEST_LENGTH = 200;

export interface ItemRef {
  key: number;
  id: string;
  /** Null for an item with no transcript. */
  stepCount: number | null;
}

const REF = 'key, id, step_count AS stepCount';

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

/** The trajectories that a table could mean by a name: by id, source key, logged id or task. */
export function trajectoriesNamed(
  db: Connection,
  name: string,
): (ItemRef & { sourceKey: string })[] {
  for (const column of ['id', 'source_key', 'logged_id', 'task']) {
    const found = db.all<ItemRef & { sourceKey: string }>(
      `SELECT ${REF}, source_key AS sourceKey FROM items
       WHERE ${column} = ? AND step_count IS NOT NULL LIMIT 2`,
      name,
    );
    if (found.length > 0) return found;
  }
  return [];
}

/** Stores a trajectory unless it is there. A second copy can still add metadata to the first. */
export function storeTrajectory(
  db: Connection,
  entry: TrajectoryEntry,
  importKey: number,
): { item: ItemRef; isNew: boolean } {
  const { trajectory } = entry;
  const { suite, run, task, trial, context, steps } = trajectory;
  const id = contentId(identityOf(trajectory));
  const metadata = JSON.stringify(trajectory.metadata);
  const revealing = JSON.stringify(trajectory.revealing);
  for (const { hash, mediaType, bytes } of entry.images ?? []) {
    db.run('INSERT INTO images VALUES (?, ?, ?) ON CONFLICT DO NOTHING', hash, mediaType, bytes);
  }

  const known = findItem(db, id);
  if (known) {
    db.run(
      `UPDATE items SET metadata = json_patch(?, metadata), revealing = json_patch(?, revealing)
       WHERE key = ?`,
      metadata,
      revealing,
      known.key,
    );
    return { item: known, isNew: false };
  }

  const opening = steps.find((step) => step.role === 'user' && step.text.trim() !== '');
  const request = (opening?.text.trim().slice(0, REQUEST_LENGTH) ?? '').toWellFormed();
  const tools = new Set(steps.flatMap((step) => step.toolCalls.map(({ name }) => name)));
  const key = db.run(
    `INSERT INTO items (id, source_key, logged_id, suite, run, task, trial, sort_key,
                        step_count, request, metadata, revealing, import, tools)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[id, sourceKey(trajectory), entry.loggedId ?? null, suite, run, task, trial],
    ...[sortKey(`${task} ${trial}`), steps.length, request, metadata, revealing, importKey],
    JSON.stringify([...tools]),
  );
  db.run(
    'INSERT INTO transcripts VALUES (?, ?, ?, ?, ?, ?, ?)',
    key,
    entry.format,
    `${entry.file}, ${entry.location}`,
    ...[entry.neutralFields, context, steps, entry.record].map((part) => JSON.stringify(part)),
  );
  return { item: { key, id, stepCount: steps.length }, isNew: true };
}

export function sharesSourceKey(db: Connection, item: ItemRef): boolean {
  const other = db.get(
    `SELECT 1 FROM items AS own JOIN items AS other USING (source_key)
     WHERE own.key = ? AND other.key <> own.key LIMIT 1`,
    item.key,
  );
  return other !== undefined;
}

/** A table's other columns may hold scores, so they count as revealing. */
export function storeLooseItem(
  db: Connection,
  { item: id, task, metadata = {} }: { item: string; task?: string; metadata?: Metadata },
  importKey: number,
): ItemRef {
  const key = db.run(
    `INSERT INTO items (id, suite, task, trial, sort_key, request, metadata, revealing, import)
     VALUES (?, '', ?, '', ?, '', '{}', ?, ?)`,
    id,
    task ?? null,
    sortKey(id),
    JSON.stringify(metadata),
    importKey,
  );
  return { key, id, stepCount: null };
}

export function listLooseItems(db: Connection): ItemRef[] {
  return db.all<ItemRef>(`SELECT ${REF} FROM items WHERE run IS NULL`);
}

/** Hands a loose item's ratings to the trajectory that it names. Its standings need rebuilding. */
export function absorbLooseItem(db: Connection, loose: ItemRef, trajectory: ItemRef): void {
  for (const table of ['label_events', 'verdicts']) {
    db.run(`UPDATE ${table} SET item = ? WHERE item = ?`, trajectory.key, loose.key);
  }
  for (const table of ['exposures', 'tags']) {
    db.run(`UPDATE OR REPLACE ${table} SET item = ? WHERE item = ?`, trajectory.key, loose.key);
  }
  db.run('DELETE FROM standings WHERE item = ?', loose.key);
  db.run(`DELETE FROM import_claims WHERE table_name = 'items' AND row_key = ?`, loose.key);
  db.run('DELETE FROM items WHERE key = ?', loose.key);
}

type StoredTrajectory = Record<keyof Trajectory, string>;

/** An item with no transcript reads as a trajectory with no steps, named by its id. */
export function readTrajectory(db: Connection, item: ItemRef): Trajectory {
  const row = db.get<StoredTrajectory>(
    `SELECT coalesce(run, '') AS run, iif(run IS NULL, id, task) AS task, trial, suite,
            coalesce(context, '{"system":null,"tools":[],"initialState":null}') AS context,
            coalesce(steps, '[]') AS steps, metadata, revealing
     FROM items LEFT JOIN transcripts ON item = key WHERE key = ?`,
    item.key,
  );
  if (!row) throw new ConcordError('not-found', `The study has no trajectory ${item.id}.`);
  return {
    ...row,
    context: JSON.parse(row.context),
    steps: JSON.parse(row.steps),
    metadata: JSON.parse(row.metadata),
    revealing: JSON.parse(row.revealing),
  };
}

export interface Source {
  format: string;
  place: string;
  record: JsonObject;
  neutralFields: string[];
}

export function readSource(db: Connection, item: ItemRef): Source {
  const row = db.get<Record<keyof Source, string>>(
    'SELECT format, place, record, neutral_fields AS neutralFields FROM transcripts WHERE item = ?',
    item.key,
  );
  if (!row) throw new ConcordError('not-found', `${item.id} has ratings but no transcript.`);
  return { ...row, record: JSON.parse(row.record), neutralFields: JSON.parse(row.neutralFields) };
}

export function readImage(
  db: Connection,
  hash: string,
): { mediaType: string; base64: string } | undefined {
  const row = db.get<{ mediaType: string; bytes: Buffer }>(
    'SELECT media_type AS mediaType, bytes FROM images WHERE hash = ?',
    hash,
  );
  return row && { mediaType: row.mediaType, base64: row.bytes.toString('base64') };
}

/** In the order of import. `run` and `task` are null where a loose item lacks them. */
export function listItems(
  db: Connection,
): (ItemRef & { run: string | null; task: string | null })[] {
  return db.all(`SELECT ${REF}, run, task FROM items ORDER BY key`);
}

export function countByRun(db: Connection): { name: string | null; trajectories: number }[] {
  return db.all('SELECT run AS name, count(*) AS trajectories FROM items GROUP BY run');
}
