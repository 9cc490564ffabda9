import type { Exposure } from '../../core/model/label.ts';
import type { Connection } from '../sqlite/connection.ts';

/** One rater is shown one kind of thing about these items, for the first time. */
export interface NewExposures {
  rater: string;
  shown: Exposure;
  items: number[];
}

/** The result of a read. It must not reach the rater before its exposures have been recorded. */
export interface Unrecorded<Value> {
  value: Value;
  exposures: NewExposures[];
}

/** The connections that are inside `collectExposures`. */
const collecting = new WeakMap<Connection, NewExposures[]>();

export function readExposures(db: Connection, item: number, rater: string): Exposure[] {
  const sql = 'SELECT shown FROM exposures WHERE item = ? AND rater = ?';
  const stored = db.all<{ shown: Exposure }>(sql, item, rater);
  const collected = (collecting.get(db) ?? []).filter(
    (each) => each.rater === rater && each.items.includes(item),
  );
  return [...new Set([...stored, ...collected].map(({ shown }) => shown))].sort();
}

export function countExposures(db: Connection): number {
  return db.count('exposures');
}

export function recordExposure(db: Connection, item: number, rater: string, shown: Exposure): void {
  if (!readExposures(db, item, rater).includes(shown)) {
    recordExposures(db, { rater, shown, items: [item] });
  }
}

export function recordExposures(db: Connection, exposures: NewExposures): void {
  if (exposures.items.length === 0) return;
  const collected = collecting.get(db);
  if (collected) collected.push(exposures);
  else {
    // One JSON array, because a long list would pass SQLite's limit on bound values.
    db.run(
      `INSERT INTO exposures (item, rater, shown) SELECT key, :rater, :shown FROM items
       WHERE key IN (SELECT value FROM json_each(:items)) ON CONFLICT DO NOTHING`,
      { ...exposures, items: JSON.stringify(exposures.items) },
    );
  }
}

/** Runs a read without the write lock. The exposures that it would record are returned instead. */
export function collectExposures<Value>(db: Connection, read: () => Value): Unrecorded<Value> {
  const exposures: NewExposures[] = [];
  collecting.set(db, exposures);
  try {
    return { value: read(), exposures };
  } finally {
    collecting.delete(db);
  }
}
