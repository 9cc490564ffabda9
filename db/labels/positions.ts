import type { Role } from '../../core/model/label.ts';
import { ALL_QUEUE } from '../../core/model/study.ts';
import { parseStored } from '../integrity/stored-json.ts';
import type { Connection } from '../sqlite/connection.ts';
import { recordImpliedExposure } from './implied-exposures.ts';
import type { LabelKey } from './labels.ts';
import { isPlanned, offeredQueues } from './queues.ts';

export interface QueuePosition {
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

type InQueue = Pick<QueuePosition, 'queue' | 'rater'>;

/** The SQL for a table of one rater's turns in a queue. */
function turnsOf(db: Connection, queue: string): string {
  return isPlanned(db, queue)
    ? '(SELECT item, role, position FROM assignments WHERE queue = :queue AND rater = :rater)'
    : `(SELECT item, 'rating' AS role, position FROM queue_items WHERE queue = :queue)`;
}

/** A turn's state. An outdated label counts as open, so that its item is served again. */
const STATE = `iif(outdated, 'open', coalesce(state, 'open'))`;

/** The first turn from `cursor` on that is in one of these states, starting over at the queue's end. */
export function nextInQueue(
  db: Connection,
  { queue, rater, cursor }: InQueue & Pick<QueuePosition, 'cursor'>,
  states: string[],
): Turn | undefined {
  const turns = turnsOf(db, queue);
  const firstFrom = (position: number) =>
    db.get<Turn>(
      `SELECT turn.item, turn.role, position FROM ${turns} AS turn
       LEFT JOIN label_states ON label_states.item = turn.item AND rater = :rater
                          AND label_states.role = turn.role
       WHERE position >= :position AND ${STATE} IN (SELECT value FROM json_each(:states))
       ORDER BY position LIMIT 1`,
      { queue, rater, position, states: JSON.stringify(states) },
    );
  return firstFrom(cursor) ?? firstFrom(0);
}

/** The item that the rater first acted on just before, or just after, their current item. */
export function alongPath(
  db: Connection,
  { rater, item, role }: QueuePosition,
  direction: 'back' | 'forward',
): LabelKey | undefined {
  const [comparison, order] = direction === 'back' ? ['<', 'DESC'] : ['>', 'ASC'];
  const here = db.get<{ event: number | null }>(
    'SELECT first_event AS event FROM label_states WHERE item = ? AND rater = ? AND role = ?',
    ...[item, rater, role],
  );
  return db.get<LabelKey>(
    `SELECT item, rater, role FROM label_states
     WHERE rater = ? AND first_event ${comparison} ? AND role <> 'adjudication'
     ORDER BY first_event ${order} LIMIT 1`,
    rater,
    here?.event ?? Number.MAX_SAFE_INTEGER,
  );
}

/**
 * A new rater starts on their first plan, else in the newest sample, else among all trajectories.
 */
export function readPosition(db: Connection, rater: string): QueuePosition {
  const position = db.get<QueuePosition>('SELECT * FROM queue_positions WHERE rater = ?', rater);
  const offered = offeredQueues(db, rater);
  if (position && offered.some(({ id }) => id === position.queue)) return position;
  const first =
    offered.find(({ planned }) => planned) ??
    offered.findLast(({ reason }) => reason !== 'hand-picked');
  const queue = first?.id ?? ALL_QUEUE;
  return { rater, queue, cursor: 0, item: null, role: 'rating', via: queue };
}

/** Also records an exposure, if labels or verdicts were used to choose the queue's items. */
export function savePosition(db: Connection, position: QueuePosition): void {
  db.run(
    'INSERT OR REPLACE INTO queue_positions VALUES (:rater, :queue, :cursor, :item, :via, :role)',
    {
      ...position,
    },
  );
  const queue = db.get<{ reveals: string }>(
    'SELECT reveals FROM queues WHERE id = ?',
    position.via,
  );
  if (queue && position.item !== null) {
    recordImpliedExposure(
      db,
      position.rater,
      [position.item],
      parseStored('queues.reveals', queue.reveals),
    );
  }
}
