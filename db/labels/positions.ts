import type { Role } from '../../core/model/label.ts';
import { ALL_QUEUE } from '../../core/model/study.ts';
import type { Connection } from '../sqlite/connection.ts';
import { recordGiveaway } from './implied-exposures.ts';
import type { Holder } from './labels.ts';
import { isPlanned, offeredQueues } from './queues.ts';

export interface SeatRow {
  rater: string;
  queue: string;
  cursor: number;
  item: number | null;
  role: Role;
  via: string;
}

export interface Turn {
  item: number;
  role: Role;
  position: number;
}

type InQueue = Pick<SeatRow, 'queue' | 'rater'>;

/** What a queue holds for one rater, as a table of turns. */
function turnsOf(db: Connection, queue: string): string {
  return isPlanned(db, queue)
    ? '(SELECT item, role, position FROM assignments WHERE queue = :queue AND rater = :rater)'
    : `(SELECT item, 'rating' AS role, position FROM queue_items WHERE queue = :queue)`;
}

/** A label that the rubric has outgrown waits like an item that has none. */
const STATE = `iif(outdated, 'open', coalesce(state, 'open'))`;

/** The first turn from `cursor` on that is in one of these states, starting over at the queue's end. */
export function nextInQueue(
  db: Connection,
  { queue, rater, cursor }: InQueue & Pick<SeatRow, 'cursor'>,
  states: string[],
): Turn | undefined {
  const turns = turnsOf(db, queue);
  const firstFrom = (position: number) =>
    db.get<Turn>(
      `SELECT turn.item, turn.role, position FROM ${turns} AS turn
       LEFT JOIN standings ON standings.item = turn.item AND rater = :rater
                          AND standings.role = turn.role
       WHERE position >= :position AND ${STATE} IN (SELECT value FROM json_each(:states))
       ORDER BY position LIMIT 1`,
      { queue, rater, position, states: JSON.stringify(states) },
    );
  return firstFrom(cursor) ?? firstFrom(0);
}

/** What the rater first dealt with just before, or just after, the item that they are on. */
export function alongPath(
  db: Connection,
  { rater, item, role }: SeatRow,
  direction: 'back' | 'forward',
): Holder | undefined {
  const [comparison, order] = direction === 'back' ? ['<', 'DESC'] : ['>', 'ASC'];
  const here = db.get<{ event: number | null }>(
    'SELECT first_event AS event FROM standings WHERE item = ? AND rater = ? AND role = ?',
    ...[item, rater, role],
  );
  return db.get<Holder>(
    `SELECT item, rater, role FROM standings
     WHERE rater = ? AND first_event ${comparison} ? AND role <> 'adjudication'
     ORDER BY first_event ${order} LIMIT 1`,
    rater,
    here?.event ?? Number.MAX_SAFE_INTEGER,
  );
}

/** A newcomer starts on their first plan, else in the newest sample, else among all trajectories. */
export function readSeat(db: Connection, rater: string): SeatRow {
  const seat = db.get<SeatRow>('SELECT * FROM seats WHERE rater = ?', rater);
  const offered = offeredQueues(db, rater);
  if (seat && offered.some(({ id }) => id === seat.queue)) return seat;
  const first =
    offered.find(({ planned }) => planned) ??
    offered.findLast(({ reason }) => reason !== 'hand-picked');
  const queue = first?.id ?? ALL_QUEUE;
  return { rater, queue, cursor: 0, item: null, role: 'rating', via: queue };
}

/** Being served an item tells the rater whatever its queue was chosen by. */
export function saveSeat(db: Connection, seat: SeatRow): void {
  db.run('INSERT OR REPLACE INTO seats VALUES (:rater, :queue, :cursor, :item, :via, :role)', {
    ...seat,
  });
  const queue = db.get<{ tells: string }>('SELECT tells FROM queues WHERE id = ?', seat.via);
  if (queue && seat.item !== null) {
    recordGiveaway(db, seat.rater, [seat.item], JSON.parse(queue.tells));
  }
}
