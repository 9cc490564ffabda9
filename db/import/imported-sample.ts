/**
 * The sampling weights that came with an exported labels file, stored as a stratified queue that
 * nobody labels in.
 */
import type { ImportedLabel } from '../../core/import/entries.ts';
import { IMPORTED_SAMPLE } from '../../core/model/study.ts';
import type { ItemRef } from '../items/items.ts';
import { createQueue, deleteQueue, enqueue, hasQueue } from '../labels/queues.ts';
import type { Connection } from '../sqlite/connection.ts';

const QUEUE = { id: IMPORTED_SAMPLE, name: 'Imported sample', reason: 'stratified' } as const;

/**
 * A later export's weight replaces an earlier export's, since it accounts for the labels made
 * since.
 */
export function weighItem(
  db: Connection,
  item: ItemRef,
  { weight, stratum }: NonNullable<ImportedLabel['sample']>,
): void {
  if (!hasQueue(db, QUEUE.id)) createQueue(db, QUEUE, null);
  db.run('DELETE FROM queue_items WHERE item = ? AND queue = ?', item.key, QUEUE.id);
  enqueue(db, QUEUE, item, 1 / Math.max(1, weight), { stratum });
}

/**
 * Moves a weight from an item with no transcript to the trajectory that the item turns out to be.
 */
export function carryWeight(db: Connection, from: ItemRef, to: ItemRef): void {
  const row = db.get<{ probability: number; stratum: string | null }>(
    'SELECT probability, stratum FROM queue_items WHERE item = ? AND queue = ?',
    from.key,
    QUEUE.id,
  );
  if (row) enqueue(db, QUEUE, to, row.probability, { stratum: row.stratum });
}

export function dropUnusedWeights(db: Connection, items: number[]): void {
  db.run(
    `DELETE FROM queue_items WHERE queue = ? AND item IN (SELECT value FROM json_each(?))
     AND NOT EXISTS (SELECT 1 FROM label_events WHERE item = queue_items.item AND import IS NOT NULL)`,
    QUEUE.id,
    JSON.stringify(items),
  );
}

export function dropUnusedSample(db: Connection): void {
  if (db.count('label_events WHERE queue = ?', QUEUE.id) === 0) deleteQueue(db, QUEUE.id);
}
