import { dropAllAbsentSteps } from '../import/absent-steps.ts';
import { DAMAGED } from '../integrity/checksums.ts';
import { rebuildLabelStates } from '../labels/labels.ts';
import { listQuestions } from '../rubrics/rubrics.ts';
import type { Connection } from '../sqlite/connection.ts';

/**
 * Applies format 3's rules for counting labels to those of an earlier format. The rules differ only
 * where a rater acted on an item more than once, or a question has changed its meaning.
 */
export function upgradeLabels(db: Connection): void {
  dropAllAbsentSteps(db);
  const hasEarlierMeanings = listQuestions(db).some(({ id }) => id.includes('@'));
  // A damaged label cannot be read, and must not keep the rest of the study from opening.
  const items = db.tuples<[number]>(
    `SELECT item FROM label_events GROUP BY item, rater HAVING count(*) > ?
     EXCEPT SELECT item FROM label_events WHERE checksum = ${DAMAGED}`,
    hasEarlierMeanings ? 0 : 1,
  );
  for (const [item] of items) rebuildLabelStates(db, item);
}
