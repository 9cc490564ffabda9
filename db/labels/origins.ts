import { ALL_QUEUE, HAND_PICKED_QUEUE } from '../../core/model/study.ts';
import type { Connection } from '../sqlite/connection.ts';

type Redirection = [key: string, queue: string];

const KEY = `item || ':' || rater || ':' || queue`;

/**
 * Hand-picked items that the queue of all trajectories has since passed over. It would have served
 * them anyway, and leaving them out would bias its sample against whatever catches a rater's eye.
 */
function overtakenPicks(db: Connection): Redirection[] {
  return db.tuples(
    `WITH picked AS MATERIALIZED (
       SELECT item, rater, queue FROM label_events
       WHERE queue IN (SELECT id FROM queues WHERE reason = 'hand-picked')),
     reached AS MATERIALIZED (
       SELECT rater, (
         SELECT position FROM queue_items WHERE queue = :all AND NOT EXISTS (
           SELECT 1 FROM label_states WHERE item = queue_items.item AND rater = picker.rater
           AND role = 'rating' AND state <> 'open')
         ORDER BY position LIMIT 1) AS frontier
       FROM (SELECT rater FROM picked INTERSECT SELECT rater FROM label_events WHERE queue = :all)
         AS picker)
     SELECT picked.item || ':' || rater || ':' || picked.queue, :all FROM picked
     JOIN reached USING (rater)
     JOIN queue_items AS listed ON listed.item = picked.item AND listed.queue = :all
     WHERE frontier IS NULL OR listed.position < frontier`,
    { all: ALL_QUEUE },
  );
}

/** A plan serves hidden gold items among its sample, though chance did not choose them. */
const GOLD_CHECKS = `label_events AS event WHERE queue IN (SELECT id FROM queues WHERE planned)
  AND NOT EXISTS (SELECT 1 FROM queue_items WHERE item = event.item AND queue = event.queue)`;

function goldChecks(db: Connection): Redirection[] {
  return db.tuples(`SELECT ${KEY}, ? FROM ${GOLD_CHECKS}`, HAND_PICKED_QUEUE);
}

/**
 * Likewise picks and gold checks that are in a rater's part of a planned sample, up to the first
 * turn that is still to do. The rater is not asked for those again.
 */
function overtakenByPlans(db: Connection): Redirection[] {
  return db.tuples(
    `WITH reached AS MATERIALIZED (
       SELECT queue, rater, min(iif(coalesce(state, 'open') = 'open', position, NULL)) AS frontier
       FROM assignments LEFT JOIN label_states USING (item, rater, role)
       WHERE queue IN (SELECT id FROM queues WHERE reason <> 'hand-picked') GROUP BY queue, rater),
     picked AS MATERIALIZED (
       SELECT item, queue FROM queues CROSS JOIN queue_items ON queue = queues.id
       WHERE queues.reason = 'hand-picked'
       UNION SELECT item, queue FROM ${GOLD_CHECKS})
     SELECT picked.item || ':' || own.rater || ':' || picked.queue, own.queue FROM picked
     CROSS JOIN assignments AS own ON own.item = picked.item AND own.role = 'rating'
     JOIN queue_items AS member ON member.item = own.item AND member.queue = own.queue
     JOIN reached ON reached.queue = own.queue AND reached.rater = own.rater
     WHERE own.position < coalesce(frontier, own.position + 1)
     ORDER BY own.queue`,
  );
}

/** Tells which queue a label counts for, from the one that served it. */
export function originReader(db: Connection) {
  const isPlanned = db.get('SELECT 1 FROM queues WHERE planned');
  const byPlans = isPlanned ? [...goldChecks(db), ...overtakenByPlans(db)] : [];
  const redirected = new Map([...overtakenPicks(db), ...byPlans]);
  return (item: number, rater: string, via: string | null): string | null =>
    (redirected.size > 0 && redirected.get(`${item}:${rater}:${via}`)) || via;
}
