import type { QueueInfo } from '../../core/contract/labels.ts';
import type { Exposure } from '../../core/model/label.ts';
import { ALL_QUEUE, HAND_PICKED_QUEUE, IMPORTED_SAMPLE } from '../../core/model/study.ts';
import { parseStored } from '../integrity/stored-json.ts';
import type { ItemRef } from '../items/items.ts';
import type { Connection } from '../sqlite/connection.ts';

/** Oldest first. */
export function listQueues(db: Connection): QueueInfo[] {
  return db.all<QueueInfo>('SELECT id, name, reason FROM queues ORDER BY rowid');
}

export interface QueueOrigin {
  /** How many trajectories a sample was drawn from. */
  frame: number | null;
  /** What being in the queue gives away, where a filter on labels or verdicts chose its items. */
  reveals: Exposure[];
}

export function listQueueOrigins(db: Connection): (QueueInfo & QueueOrigin)[] {
  return db
    .all<QueueInfo & { frame: number | null; reveals: string }>(
      'SELECT id, name, reason, frame, reveals FROM queues ORDER BY rowid',
    )
    .map((queue) => ({ ...queue, reveals: parseStored('queues.reveals', queue.reveals) }));
}

/**
 * The queues that a rater can work through. A planned queue is offered only to raters with a part
 * in it, and a packet offers no other kind. A blind study offers no queue that reveals anything,
 * unless it was assigned. An empty queue is not offered.
 */
export function offeredQueues(db: Connection, rater: string): (QueueInfo & { planned: boolean })[] {
  return db
    .all<QueueInfo & { planned: number }>(
      `SELECT queues.id, queues.name, reason, planned FROM queues, study
       WHERE queues.id NOT IN (?, ?) AND (reveals = '[]' OR mode <> 'blind' OR planned)
         AND iif(planned, EXISTS (SELECT 1 FROM assignments WHERE queue = queues.id AND rater = ?),
                 packet_for IS NULL AND (queues.id = ? OR EXISTS (
                   SELECT 1 FROM queue_items WHERE queue = queues.id)))
       ORDER BY queues.rowid`,
      ...[HAND_PICKED_QUEUE, IMPORTED_SAMPLE, rater, ALL_QUEUE],
    )
    .map((queue) => ({ ...queue, planned: queue.planned === 1 }));
}

export function createQueue(
  db: Connection,
  queue: QueueInfo & Partial<QueueOrigin> & { planned?: boolean },
  seed: number | null,
): void {
  const { id, name, reason, frame = null, reveals = [], planned = false } = queue;
  db.run(
    `INSERT INTO queues (id, name, reason, seed, frame, reveals, planned)
     VALUES (?, ?, ?, ?, ?, ?, ?)`,
    ...[id, name, reason, seed, frame, JSON.stringify(reveals), Number(planned)],
  );
}

export function isPlanned(db: Connection, queue: string): boolean {
  return db.count('queues WHERE id = ? AND planned', queue) > 0;
}

export function hasQueue(db: Connection, id: string): boolean {
  return db.count('queues WHERE id = ?', id) > 0;
}

/** The queues that users made outside any plan. */
export function listMadeQueues(db: Connection): (QueueInfo & { size: number })[] {
  return db.all(
    `SELECT id, name, reason, coalesce(n, 0) AS size FROM queues
     LEFT JOIN queue_counts ON queue = id AND state = 'listed'
     WHERE NOT planned AND id NOT IN (?, ?, ?) ORDER BY queues.rowid`,
    ...[ALL_QUEUE, HAND_PICKED_QUEUE, IMPORTED_SAMPLE],
  );
}

/** Skips do not count, but an undone label does, since its rater can still return to it. */
export function hasLabels(db: Connection, queue: string): boolean {
  return (
    db.get(`SELECT 1 FROM label_events WHERE queue = ? AND action = 'label'`, queue) !== undefined
  );
}

export function deleteQueue(db: Connection, queue: string): void {
  db.run('DELETE FROM queue_positions WHERE ? IN (queue, via)', queue);
  db.run('DELETE FROM queue_items WHERE queue = ?', queue);
  db.run('DELETE FROM queues WHERE id = ?', queue);
}

/**
 * An item's position comes from its id, which is a hash. So the order says nothing about the
 * answer, by which files are often sorted, and the finished part of a queue is a random sample of
 * the queue.
 */
export function enqueue(
  db: Connection,
  queue: Pick<QueueInfo, 'id' | 'reason'>,
  item: Pick<ItemRef, 'key' | 'id'>,
  probability: number | null,
  { reason = queue.reason, stratum = null }: { reason?: string; stratum?: string | null } = {},
): void {
  db.run(
    `INSERT INTO queue_items (queue, item, position, reason, probability, stratum)
     VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
    queue.id,
    item.key,
    // An item with no transcript has its name as its id, which may not parse as hex.
    Number.parseInt(item.id.slice(0, 13), 16) || 0,
    reason,
    probability,
    stratum,
  );
}
