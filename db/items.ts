import { ConcordError } from '../core/errors.ts';
import type { TrajectoryEntry } from '../core/import/entries.ts';
import type { JsonObject } from '../core/json.ts';
import {
  identityOf,
  type Metadata,
  type Step,
  sourceKey,
  type Trajectory,
} from '../core/trajectory.ts';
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

/** An item with no transcript keeps its run among its metadata, since a null `run` marks it as one. */
export const RUN_OF_ITEM = `coalesce(run, revealing ->> 'run')`;

/** How a table refers to an item. */
export interface ItemName {
  item: string;
  run?: string | null;
}

export type NamedItem = ItemRef & { sourceKey: string };

/** `t1` and `r1/t1` are the same item of the run `r1`. */
function spellingsOf({ item, run }: ItemName): { bare: string; full: string } {
  if (!run) return { bare: item, full: item };
  const bare = item.startsWith(`${run}/`) ? item.slice(run.length + 1) : item;
  return { bare, full: `${run}/${bare}` };
}

function firstMatches(
  db: Connection,
  conditions: [sql: string, ...values: (string | null)[]][],
): NamedItem[] {
  for (const [condition, ...values] of conditions) {
    const found = db.all<NamedItem>(
      `SELECT ${REF}, coalesce(source_key, id) AS sourceKey FROM items WHERE ${condition} LIMIT 2`,
      ...values,
    );
    if (found.length > 0) return found;
  }
  return [];
}

/** Up to two trajectories that a table could mean: by id, source key, logged id or task. */
export function trajectoriesNamed(db: Connection, name: ItemName): NamedItem[] {
  const { bare, full } = spellingsOf(name);
  const run = name.run ?? null;
  const inRun = 'run = coalesce(?, run)';
  return firstMatches(db, [
    ['id = ? AND +run IS NOT NULL', bare],
    ['source_key = ?', full],
    [`logged_id IN (?, ?) AND ${inRun}`, bare, full, run],
    [`task IN (?, ?) AND ${inRun}`, bare, full, run],
    ['source_key = ?', bare],
  ]);
}

/** Up to two items with no transcript that a table could mean. A bare name fits any run's. */
export function looseItemsNamed(db: Connection, name: ItemName): NamedItem[] {
  const [exact] = firstMatches(db, [['id = ? AND +run IS NULL', spellingsOf(name).full]]);
  if (exact) return [exact];
  return name.run ? [] : looseItemsOfRuns(db, name.item);
}

export function looseItemsOfRuns(db: Connection, bareName: string): NamedItem[] {
  return firstMatches(db, [['logged_id = ? AND +run IS NULL', bareName]]);
}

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
    run,
    task,
    trial,
    sortKey: sortKey(`${task} ${trial}`),
    stepCount: steps.length,
    request: requestIn(steps),
    tools: JSON.stringify([...tools]),
    metadata: JSON.stringify(trajectory.metadata),
    revealing: JSON.stringify(trajectory.revealing),
    format: entry.format,
    place: `${entry.file}, ${entry.location}`,
    neutralFields: JSON.stringify(entry.neutralFields),
    context: JSON.stringify(trajectory.context),
    steps: JSON.stringify(steps),
    record: JSON.stringify(entry.record),
  };
}

export type TrajectoryRow = ReturnType<typeof rowOf>;

/** Stores a trajectory unless it is there. A second copy can still add metadata to the first. */
export function storeTrajectory(
  db: Connection,
  { row, images = [] }: { row: TrajectoryRow } & Pick<TrajectoryEntry, 'images'>,
  importKey: number,
): { item: ItemRef; isNew: boolean } {
  const { id, stepCount, metadata, revealing } = row;
  for (const { hash, mediaType, bytes } of images) {
    db.run('INSERT INTO images VALUES (?, ?, ?) ON CONFLICT DO NOTHING', hash, mediaType, bytes);
  }

  const known = findItem(db, id);
  if (known?.stepCount === null) {
    // Its ratings came first. They give up the id, and are joined to it when the import ends.
    db.run(`UPDATE items SET logged_id = id, id = 'rated ' || id WHERE key = ?`, known.key);
  } else if (known) {
    db.run(
      `UPDATE items SET metadata = json_patch(?, metadata), revealing = json_patch(?, revealing)
       WHERE key = ?`,
      metadata,
      revealing,
      known.key,
    );
    return { item: known, isNew: false };
  }

  const key = db.run(
    `INSERT INTO items (id, source_key, logged_id, suite, run, task, trial, sort_key,
                        step_count, request, tools, metadata, revealing, import)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[id, row.sourceKey, row.loggedId, row.suite, row.run, row.task, row.trial, row.sortKey],
    ...[stepCount, row.request, row.tools, metadata, revealing, importKey],
  );
  db.run(
    'INSERT INTO transcripts VALUES (?, ?, ?, ?, ?, ?, ?)',
    ...[key, row.format, row.place, row.neutralFields, row.context, row.steps, row.record],
  );
  return { item: { key, id, stepCount }, isNew: true };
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
  entry: ItemName & { task?: string; metadata?: Metadata },
  importKey: number,
): ItemRef {
  const { full: id } = spellingsOf(entry);
  const key = db.run(
    `INSERT INTO items (id, suite, task, trial, sort_key, request, metadata, revealing, import)
     VALUES (?, '', ?, '', ?, '', '{}', ?, ?)`,
    id,
    entry.task ?? null,
    sortKey(id),
    JSON.stringify(entry.metadata ?? {}),
    importKey,
  );
  return { key, id, stepCount: null };
}

/** Items of one name under several runs are attempts at one task, unless the table names theirs. */
export function fileUnderRun(db: Connection, loose: ItemRef, name: ItemName): void {
  db.run(
    `UPDATE items SET logged_id = :bare, task = coalesce(task, :bare),
                      revealing = json_set(revealing, '$.run', :run)
     WHERE key = :key`,
    { bare: spellingsOf(name).bare, run: name.run ?? null, key: loose.key },
  );
}

export function listLooseItems(db: Connection): (ItemRef & ItemName)[] {
  return db.all(
    `SELECT ${REF}, coalesce(logged_id, id) AS item, ${RUN_OF_ITEM} AS run FROM items
     WHERE items.run IS NULL`,
  );
}

/** Hands a loose item's ratings to the item that it names, whose standings need rebuilding. */
export function absorbLooseItem(db: Connection, loose: ItemRef, owner: ItemRef): void {
  if (owner.stepCount === null) {
    db.run(
      `UPDATE items SET revealing = json_patch(loose.revealing, items.revealing),
                        task = iif(items.task = items.logged_id, coalesce(loose.task, items.task), items.task)
       FROM items AS loose WHERE loose.key = ? AND items.key = ?`,
      loose.key,
      owner.key,
    );
  }
  for (const table of ['label_events', 'verdicts']) {
    db.run(`UPDATE ${table} SET item = ? WHERE item = ?`, owner.key, loose.key);
  }
  for (const table of ['exposures', 'tags', 'reopenings', 'error_causes']) {
    db.run(`UPDATE OR REPLACE ${table} SET item = ? WHERE item = ?`, owner.key, loose.key);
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
  return db.all(`SELECT ${REF}, ${RUN_OF_ITEM} AS run, task FROM items ORDER BY key`);
}

export function countByRun(db: Connection): { name: string | null; trajectories: number }[] {
  return db.all('SELECT run AS name, count(*) AS trajectories FROM items GROUP BY run');
}
