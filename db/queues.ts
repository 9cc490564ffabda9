import type { QueueInfo } from '../core/contract/labeling.ts';
import type { Exposure } from '../core/label.ts';
import { ALL_QUEUE, HAND_PICKED_QUEUE } from '../core/study.ts';
import type { Connection } from './connection.ts';
import { recordGiveaway } from './giveaways.ts';
import type { ItemRef } from './items.ts';

/** In the order of their making. */
export function listQueues(db: Connection): QueueInfo[] {
  return db.all<QueueInfo>('SELECT id, name, reason FROM queues ORDER BY rowid');
}

export interface QueueOrigin {
  /** How many trajectories a sample was drawn from. */
  frame: number | null;
  /** What being in the queue gives away, where a filter on labels or verdicts chose its items. */
  tells: Exposure[];
}

export function listQueueOrigins(db: Connection): (QueueInfo & QueueOrigin)[] {
  return db
    .all<QueueInfo & { frame: number | null; tells: string }>(
      'SELECT id, name, reason, frame, tells FROM queues ORDER BY rowid',
    )
    .map((queue) => ({ ...queue, tells: JSON.parse(queue.tells) }));
}

/** Those that a rater can work through. A blind study offers none that gives anything away. */
export function offeredQueues(db: Connection): QueueInfo[] {
  return db.all<QueueInfo>(
    `SELECT id, name, reason FROM queues
     WHERE id <> ? AND (tells = '[]' OR (SELECT mode FROM study) <> 'blind') ORDER BY rowid`,
    HAND_PICKED_QUEUE,
  );
}

export function createQueue(
  db: Connection,
  { id, name, reason, frame = null, tells = [] }: QueueInfo & Partial<QueueOrigin>,
  seed: number | null,
): void {
  db.run(
    'INSERT INTO queues (id, name, reason, seed, frame, tells) VALUES (?, ?, ?, ?, ?, ?)',
    ...[id, name, reason, seed, frame, JSON.stringify(tells)],
  );
}

/**
 * An item's place comes from its id, which is a hash. So the order says nothing about the answer
 * (files are often sorted by it), and any unfinished queue is still a random sample of itself.
 */
export function enqueue(
  db: Connection,
  queue: Pick<QueueInfo, 'id' | 'reason'>,
  item: Pick<ItemRef, 'key' | 'id'>,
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
  const offered = offeredQueues(db);
  if (seat && offered.some(({ id }) => id === seat.queue)) return seat;
  const queue = offered.findLast(({ reason }) => reason !== 'hand-picked')?.id ?? ALL_QUEUE;
  return { rater, queue, cursor: 0, item: null, via: queue };
}

/** Being served an item tells the rater whatever its queue was chosen by. */
export function saveSeat(db: Connection, seat: SeatRow): void {
  db.run('INSERT OR REPLACE INTO seats VALUES (:rater, :queue, :cursor, :item, :via)', { ...seat });
  const queue = db.get<{ tells: string }>('SELECT tells FROM queues WHERE id = ?', seat.via);
  if (queue && seat.item !== null) {
    recordGiveaway(db, seat.rater, [seat.item], JSON.parse(queue.tells));
  }
}
