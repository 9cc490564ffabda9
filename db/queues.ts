import type { QueueInfo } from '../core/contract/labeling.ts';
import { ALL_QUEUE } from '../core/study.ts';
import type { Connection } from './connection.ts';
import type { ItemRef } from './items.ts';

/** In the order of their making. */
export function listQueues(db: Connection): QueueInfo[] {
  return db.all<QueueInfo>('SELECT id, name, reason FROM queues ORDER BY rowid');
}

export function createQueue(db: Connection, queue: QueueInfo, seed: number | null): void {
  db.run('INSERT INTO queues VALUES (?, ?, ?, ?)', queue.id, queue.name, queue.reason, seed);
}

/**
 * An item's place comes from its id, which is a hash. So the order says nothing about the answer
 * (files are often sorted by it), and any unfinished queue is still a random sample of itself.
 */
export function enqueue(
  db: Connection,
  queue: Pick<QueueInfo, 'id' | 'reason'>,
  item: ItemRef,
  probability: number | null,
): void {
  db.run(
    `INSERT INTO queue_items (queue, item, position, reason, probability) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT DO NOTHING`,
    queue.id,
    item.key,
    Number.parseInt(item.id.slice(0, 13), 16),
    queue.reason,
    probability,
  );
}

export function queueProgress(
  db: Connection,
  queue: string,
  rater: string,
): { total: number; labelled: number; skipped: number } {
  const inState = (state: string) =>
    db.count(
      `standings CROSS JOIN queue_items USING (item)
       WHERE rater = ? AND state = ? AND role = 'rating' AND queue = ?`,
      rater,
      state,
      queue,
    );
  return {
    total: db.count('queue_items WHERE queue = ?', queue),
    labelled: inState('labelled'),
    skipped: inState('skipped'),
  };
}

/** The first item from `cursor` on that is in one of these states, starting over at the queue's end. */
export function nextInQueue(
  db: Connection,
  { queue, rater, cursor }: Pick<SeatRow, 'queue' | 'rater' | 'cursor'>,
  states: string[],
): { item: number; position: number } | undefined {
  const firstFrom = (position: number) =>
    db.get<{ item: number; position: number }>(
      `SELECT queue_items.item, position FROM queue_items
       LEFT JOIN standings ON standings.item = queue_items.item AND rater = ? AND role = 'rating'
       WHERE queue = ? AND position >= ?
         AND coalesce(state, 'open') IN (SELECT value FROM json_each(?))
       ORDER BY position LIMIT 1`,
      rater,
      queue,
      position,
      JSON.stringify(states),
    );
  return firstFrom(cursor) ?? firstFrom(0);
}

/** The item that the rater first dealt with just before, or just after, this one. */
export function alongPath(
  db: Connection,
  { rater, item }: Pick<SeatRow, 'rater' | 'item'>,
  direction: 'back' | 'forward',
): number | undefined {
  const [comparison, order] = direction === 'back' ? ['<', 'DESC'] : ['>', 'ASC'];
  const here = db.get<{ event: number | null }>(
    `SELECT first_event AS event FROM standings WHERE item = ? AND rater = ? AND role = 'rating'`,
    item,
    rater,
  );
  return db.get<{ item: number }>(
    `SELECT item FROM standings WHERE rater = ? AND first_event ${comparison} ?
     ORDER BY first_event ${order} LIMIT 1`,
    rater,
    here?.event ?? Number.MAX_SAFE_INTEGER,
  )?.item;
}

export interface SeatRow {
  rater: string;
  queue: string;
  cursor: number;
  item: number | null;
  via: string;
}

/** A newcomer starts in the newest queue that was drawn, or else among all trajectories. */
export function readSeat(db: Connection, rater: string): SeatRow {
  const seat = db.get<SeatRow>('SELECT * FROM seats WHERE rater = ?', rater);
  if (seat) return seat;
  const queue = listQueues(db).findLast(({ reason }) => reason !== 'hand-picked')?.id ?? ALL_QUEUE;
  return { rater, queue, cursor: 0, item: null, via: queue };
}

export function saveSeat(db: Connection, seat: SeatRow): void {
  db.run('INSERT OR REPLACE INTO seats VALUES (:rater, :queue, :cursor, :item, :via)', { ...seat });
}
