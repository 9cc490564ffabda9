import type { Exposure } from '../../core/model/label.ts';
import { parseStored } from '../integrity/stored-json.ts';
import type { Connection } from '../sqlite/connection.ts';

interface Import {
  name: string;
  at: string;
}

export function importOfItem(db: Connection, item: number): Import | undefined {
  return db.get(
    `SELECT name, started_at AS at FROM items JOIN imports ON imports.key = import
     WHERE items.key = ?`,
    item,
  );
}

/** When each of the item's verdicts was imported, if it was, in the order of `readVerdicts`. */
export function listVerdictTimes(db: Connection, item: number): (string | null)[] {
  return db
    .tuples<[string | null]>(
      `SELECT started_at FROM verdicts LEFT JOIN imports ON imports.key = import
       WHERE item = ? ORDER BY judge, version, verdicts.key`,
      item,
    )
    .flat();
}

export interface ItemSelection {
  queue: string;
  probability: number | null;
  stratum: string | null;
  /** What a rater can infer from the item's being in this queue. */
  reveals: Exposure[];
}

/** The queues that selected the item. The queue of all trajectories is not listed. */
export function listSelections(db: Connection, item: number): ItemSelection[] {
  return db
    .all<Omit<ItemSelection, 'reveals'> & { reveals: string }>(
      `SELECT name AS queue, probability, stratum, reveals FROM queue_items JOIN queues ON id = queue
       WHERE item = ? AND queues.reason <> 'all' ORDER BY queues.rowid`,
      item,
    )
    .map((row) => ({ ...row, reveals: parseStored('queues.reveals', row.reveals) }));
}
