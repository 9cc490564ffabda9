import { ALL_QUEUE, HAND_PICKED_QUEUE } from '../../core/model/study.ts';
import type { Connection } from '../sqlite/connection.ts';

type Redirection = [key: string, queue: string];

const KEY = `item || ':' || rater || ':' || queue`;

/**
 * Hand-picked items that the rater has since passed in the queue of all trajectories. That queue
 * would have served them anyway, so they count for it. Leaving them out would bias its sample
 * against whatever catches a rater's eye.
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

/**
 * Labels on hidden gold items, which a plan serves among its sample although it did not draw them.
 */
const GOLD_CHECKS = `label_events AS event WHERE queue IN (SELECT id FROM queues WHERE planned)
  AND NOT EXISTS (SELECT 1 FROM queue_items WHERE item = event.item AND queue = event.queue)`;

function goldChecks(db: Connection): Redirection[] {
  return db.tuples(`SELECT ${KEY}, ? FROM ${GOLD_CHECKS}`, HAND_PICKED_QUEUE);
}

/**
 * Hand-picked items and gold checks that are also in the rater's part of a planned sample, before
 * their first open turn. The rater is not asked again, so these labels count for the plan.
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

/** Makes a function from the queue that served a label to the queue that the label counts for. */
export function originReader(db: Connection) {
  const isPlanned = db.get('SELECT 1 FROM queues WHERE planned');
  const byPlans = isPlanned ? [...goldChecks(db), ...overtakenByPlans(db)] : [];
  const redirected = new Map([...overtakenPicks(db), ...byPlans]);
  return (item: number, rater: string, via: string | null): string | null =>
    (redirected.size > 0 && redirected.get(`${item}:${rater}:${via}`)) || via;
}
