import type { CountedRole } from '../../core/model/label.ts';
import type { CurrentRating, LabelState } from '../../core/model/label-state.ts';
import { HAND_PICKED_QUEUE } from '../../core/model/study.ts';
import type { ItemRef } from '../items/items.ts';
import { lastKey } from '../items/items.ts';
import { TASK } from '../judges/split.ts';
import { IS_COUNTED, type LabelKey } from '../labels/labels.ts';
import type { Connection } from '../sqlite/connection.ts';

/** `edits` are all the changes to `ratings` but new labels, new verdicts and raters' moves. */
export type RevisionKind = 'items' | 'ratings' | 'edits' | 'tags' | 'queues';

/** Each differs after any change to its subject, by any connection. */
export type Revisions = Record<RevisionKind, number | string> & { lastEvent: number };

export function readRevisions(db: Connection): Revisions {
  // A queue position decides whether a hand-picked label counts, and so can move a reference.
  const revisions = db.get<Revisions>(
    `SELECT concat_ws(' ', items, (SELECT max(key) FROM items)) AS items,
            concat_ws(' ', ratings, lastEvent, (SELECT max(key) FROM verdicts),
              (SELECT group_concat(concat_ws(' ', rater, queue, cursor, item)) FROM queue_positions)) AS ratings,
            ratings AS edits, tags, lastEvent,
            (SELECT json_group_array(queue || ' ' || n) FROM queue_counts
             WHERE state = 'listed' AND queue <> ?) AS queues
     FROM revisions, (SELECT coalesce(max(key), 0) AS lastEvent FROM label_events)`,
    HAND_PICKED_QUEUE,
  );
  if (!revisions) throw new Error('the study has no revisions');
  return revisions;
}

export function listRatersSince(db: Connection, event: number): Omit<LabelKey, 'item'>[] {
  return db.all('SELECT DISTINCT rater, role FROM label_events WHERE key > ?', event);
}

/** One JSON array crosses from SQLite several times as fast as a row for each key. */
function listKeys(db: Connection, select: string, ...bindings: string[]): number[] {
  const sql = `SELECT json_group_array(key) AS keys FROM (${select})`;
  return JSON.parse(db.get<{ keys: string }>(sql, ...bindings)?.keys ?? '[]');
}

/** By run, then by task. */
export function listKeysInOrder(db: Connection): number[] {
  return listKeys(db, 'SELECT key FROM items ORDER BY run NULLS LAST, sort_key, key');
}

export function listKeysOfIds(db: Connection, ids: string[]): number[] {
  const select = 'SELECT key FROM items WHERE id IN (SELECT value FROM json_each(?))';
  return listKeys(db, select, JSON.stringify(ids));
}

export function listKeysOfTask(db: Connection, task: string): number[] {
  const select = `SELECT key FROM items WHERE (task = ? AND +run IS NOT NULL) OR (id = ? AND +run IS NULL)`;
  return listKeys(db, select, task, task);
}

export function listQueueMembers(db: Connection, queue: string): number[] {
  return listKeys(db, 'SELECT item AS key FROM queue_items WHERE queue = ?', queue);
}

export function listFlagged(db: Connection, rater: string | null = null): number[] {
  const select = `SELECT item AS key FROM label_states INDEXED BY standings_flagged WHERE flagged AND`;
  if (rater === null) return listKeys(db, `${select} ${IS_COUNTED}`);
  return listKeys(db, `${select} rater = ? AND role = 'rating'`, rater);
}

/** An item with no transcript is listed under its id. */
const LISTED_TASK = 'iif(run IS NULL, id, task)';

/** Null where an item has nothing to say. */
const PARTS = {
  run: 'run',
  task: LISTED_TASK,
  splitTask: TASK,
  request: 'request',
  steps: 'CAST(step_count AS TEXT)',
  ending: 'ending',
  tools: `nullif(tools, '[]')`,
  metadata: `nullif(metadata, '{}')`,
  revealing: `nullif(revealing, '{}')`,
};

export type ItemPart = keyof typeof PARTS;

/** Few enough that reading them holds no call up. */
const ITEMS_IN_A_READ = 2000;

/** One pass over the items, in batches: their keys, and for each part, its texts in the same order. */
export function* readItemParts(db: Connection, parts: readonly ItemPart[]) {
  const lists = ['key', ...parts.map((part) => PARTS[part])].map(
    (column) => `json_group_array(${column})`,
  );
  const sql = `SELECT ${lists.join()} FROM items WHERE key > ? AND key <= ?`;
  for (let after = 0, last = lastKey(db); after < last; after += ITEMS_IN_A_READ) {
    const [row = []] = db.tuples<string[]>(sql, after, after + ITEMS_IN_A_READ);
    const [keys, ...texts] = row.map((list): unknown => JSON.parse(list));
    yield { keys: keys as number[], texts: texts as (string | null)[][] };
  }
}

export interface ListedItem extends ItemRef {
  run: string | null;
  task: string;
  trial: string;
}

/** In the order of the keys. It reads no transcript. */
export function readListedItems(db: Connection, keys: number[]): ListedItem[] {
  return db.all<ListedItem>(
    `SELECT items.key, items.id, step_count AS stepCount, run, trial,
            iif(run IS NULL, items.id, task) AS task
     FROM json_each(?) AS wanted CROSS JOIN items ON items.key = wanted.value`,
    JSON.stringify(keys),
  );
}

export function readRequest(db: Connection, item: number): string {
  return (
    db.get<{ request: string }>('SELECT request FROM items WHERE key = ?', item)?.request ?? ''
  );
}

export interface SharedLabelState {
  state: LabelState['state'];
  ratings: CurrentRating[];
}

/** A rater gives the same answers again and again: each distinct label state, with its items. */
export function listLabelStateGroups(
  db: Connection,
  rater: string,
  role: CountedRole,
): [SharedLabelState, items: number[]][] {
  return db
    .all<{ state: LabelState['state']; ratings: string; keys: string }>(
      `SELECT state, ratings, json_group_array(item) AS keys FROM label_states INDEXED BY standings_by_rater
       WHERE rater = ? AND state IN ('conflict', 'labelled', 'open', 'skipped') AND role = ?
       GROUP BY state, role, ratings`,
      rater,
      role,
    )
    .map(({ state, ratings, keys }) => [{ state, ratings: JSON.parse(ratings) }, JSON.parse(keys)]);
}

/** Its raters', and not its adjudicators'. */
export function listLabelStatesOn(
  db: Connection,
  item: number,
): (SharedLabelState & { rater: string; flagged: boolean })[] {
  return db
    .all<{ rater: string; state: LabelState['state']; flagged: number; ratings: string }>(
      `SELECT rater, state, flagged, ratings FROM label_states WHERE item = ? AND role = 'rating'`,
      item,
    )
    .map((row) => ({ ...row, flagged: row.flagged === 1, ratings: JSON.parse(row.ratings) }));
}
