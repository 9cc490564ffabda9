import type { Design } from '../../core/sampling/design.ts';
import { parseStored } from '../integrity/stored-json.ts';
import { TASK } from '../judges/split.ts';
import { deleteQueue } from '../labels/queues.ts';
import type { Connection } from '../sqlite/connection.ts';

export interface StoredPlan {
  id: string;
  name: string;
  /** Counts the samples from 1. Null for a discovery queue. */
  wave: number | null;
  design: Design;
}

/** Oldest first. */
export function listPlans(db: Connection): StoredPlan[] {
  return db
    .all<Omit<StoredPlan, 'design'> & { design: string }>(
      'SELECT id, name, wave, design FROM plans JOIN queues ON id = queue ORDER BY queues.rowid',
    )
    .map((plan) => ({ ...plan, design: parseStored('plans.design', plan.design) }));
}

export function storePlan(
  db: Connection,
  { id, wave, design }: StoredPlan,
  setAside: number,
): void {
  db.run('INSERT INTO plans VALUES (?, ?, ?, ?)', id, wave, setAside, JSON.stringify(design));
}

/** The items that some plan has drawn by chance. */
export function listSampled(db: Connection): Set<number> {
  const rows = db.tuples<[number]>(
    'SELECT item FROM plans CROSS JOIN queue_items USING (queue) WHERE wave IS NOT NULL',
  );
  return new Set(rows.flat());
}

export function deletePlan(db: Connection, queue: string): void {
  for (const table of ['assignments', 'plans'])
    db.run(`DELETE FROM ${table} WHERE queue = ?`, queue);
  deleteQueue(db, queue);
}

/**
 * The active time that each timed label took. An undone label's time is included in the label that
 * follows.
 */
export function listLabelTimes(db: Connection): [rater: string, ms: number][] {
  return db.tuples(
    `SELECT rater, max(active_ms) FROM label_events
     WHERE action = 'label' AND active_ms > 0 AND role <> 'adjudication' GROUP BY item, rater, role`,
  );
}

export function listRepeated(db: Connection, rater: string): number[] {
  return db
    .tuples<[number]>(
      `SELECT item FROM label_states WHERE rater = ? AND state = 'labelled' AND role = 'repeat'`,
      rater,
    )
    .flat();
}

/** For each of the items, counts the items that share its task, and returns the mean. */
export function meanAttemptsPerTask(db: Connection, items: number[]): number {
  const row = db.get<{ mean: number | null }>(
    `SELECT total(n * n) / sum(n) AS mean FROM (
       SELECT count(*) AS n FROM items WHERE key IN (SELECT value FROM json_each(?))
       GROUP BY coalesce(${TASK}, key))`,
    JSON.stringify(items),
  );
  return row?.mean ?? 1;
}
