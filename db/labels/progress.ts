import type { Progress } from '../../core/sampling/progress.ts';
import { sumOf } from '../../core/stats/arrays.ts';
import type { Connection } from '../sqlite/connection.ts';
import { isPlanned } from './queues.ts';

/**
 * Counts a rater's turns in a plan by state. `listed` counts all turns. A label that must answer a
 * changed question counts only as `outdated`.
 */
const IN_PLAN = `
  SELECT iif(outdated, 'outdated', state) AS kind, count(*) FROM label_states
  CROSS JOIN assignments USING (item, rater, role)
  WHERE queue = :queue AND rater = :rater GROUP BY kind
  UNION ALL SELECT 'listed', count(*) FROM assignments WHERE queue = :queue AND rater = :rater`;

/**
 * The same counts for a queue that is open to all raters. It can be long, so they come from
 * `queue_counts`.
 */
const IN_OPEN_QUEUE = `
  SELECT state, n FROM queue_counts WHERE queue = :queue AND rater IN ('', :rater)
  UNION ALL SELECT 'outdated', count(*) FROM label_states INDEXED BY standings_outdated
  CROSS JOIN queue_items USING (item)
  WHERE outdated AND rater = :rater AND role = 'rating' AND queue = :queue`;

/** How far a rater has got in these queues. Every screen and command takes its counts from here. */
export function progressIn(db: Connection, rater: string, queues: string[]): Progress {
  const rows = queues.flatMap((queue) =>
    db.tuples<[string, number]>(isPlanned(db, queue) ? IN_PLAN : IN_OPEN_QUEUE, { queue, rater }),
  );
  const count = (state: string) => sumOf(rows, ([kind, n]) => (kind === state ? n : 0));
  return {
    total: count('listed'),
    done: count('labelled'),
    skipped: count('skipped'),
    askedAgain: count('outdated'),
    conflicts: count('conflict'),
  };
}
