import type { Exposure } from '../../core/model/label.ts';
import type { Connection } from '../sqlite/connection.ts';
import { recordExposures } from './exposures.ts';

const HAS_ANY: Record<Exposure, string> = {
  verdicts: 'EXISTS (SELECT 1 FROM verdicts WHERE item = items.key)',
  labels: `EXISTS (SELECT 1 FROM label_states WHERE item = items.key
                   AND (rater <> :rater OR role <> 'rating') AND state <> 'open')
           OR EXISTS (SELECT 1 FROM tags WHERE item = items.key AND rater <> :rater)`,
  revealing: `revealing <> '{}'`,
};

/**
 * Records what a rater can infer about items from the way that they were chosen or sorted. An item
 * that has no verdict, label or revealing field of the given kind is not marked.
 */
export function recordImpliedExposure(
  db: Connection,
  rater: string,
  items: number[],
  reveals: Exposure[],
): void {
  for (const shown of reveals) {
    const unrecorded = db.all<{ key: number }>(
      `SELECT key FROM items WHERE key IN (SELECT value FROM json_each(:items))
       AND NOT EXISTS (SELECT 1 FROM exposures
                       WHERE item = items.key AND rater = :rater AND shown = :shown)
       AND (${HAS_ANY[shown]})`,
      { rater, shown, items: JSON.stringify(items) },
    );
    recordExposures(db, { rater, shown, items: unrecorded.map(({ key }) => key) });
  }
}
