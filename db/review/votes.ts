import type { CountedRole } from '../../core/model/label.ts';
import type { ReviewMark } from '../../core/review/cases.ts';
import type { RaterAnswers } from '../../core/review/tallies.ts';
import { parseStored } from '../integrity/stored-json.ts';
import { among } from '../items/items.ts';
import { IS_COUNTED } from '../labels/labels.ts';
import type { Connection } from '../sqlite/connection.ts';
import { IS_STILL_OPEN } from './reopenings.ts';

/** Many items have the same answers, so each distinct set is returned once, with its items. */
export function listRaterAnswers(
  db: Connection,
  items?: number[],
): { raterAnswers: RaterAnswers; items: number[] }[] {
  const rows = db.tuples<[CountedRole, RaterAnswers['state'], string, string]>(
    `SELECT role, state, ratings, json_group_array(item) FROM label_states
     WHERE ${IS_COUNTED} AND ${among('item', items)} GROUP BY rater, state, role, ratings`,
  );
  const byText = Map.groupBy(rows, ([role, state, ratings]) => role + state + ratings);
  return [...byText.values()].flatMap((alike) =>
    alike.slice(0, 1).map(([role, state, ratings]) => ({
      raterAnswers: { role, state, ratings: parseStored('label_states.ratings', ratings) },
      items: alike.flatMap(([, , , keys]) => JSON.parse(keys) as number[]),
    })),
  );
}

/** The key of the event in which the rater of the label state `flag` first raised their flag. */
const FIRST_FLAG = `(SELECT min(key) FROM label_events
  WHERE (item, rater, role) = (flag.item, flag.rater, flag.role)
    AND import IS NULL AND content ->> 'flagged')`;

/** The key of the latest decision in force on that item. An imported one has no `undo_event`. */
const LAST_DECISION = `(SELECT max(coalesce(undo_event, key))
  FROM label_states JOIN label_events USING (item, rater, role)
  WHERE item = flag.item AND role = 'adjudication' AND state <> 'open')`;

export function listMarks(db: Connection, items?: number[]): [item: number, mark: ReviewMark][] {
  return db.tuples(
    `SELECT item, mark FROM (
       SELECT item, CASE WHEN role <> 'adjudication' THEN 'flagged'
                         WHEN outdated THEN 'outdated'
                         WHEN undo_event IS NOT NULL THEN 'reviewed' END AS mark
       FROM label_states WHERE (flagged OR role = 'adjudication') AND ${among('item', items)}
       UNION SELECT item, 'newly-flagged' FROM label_states AS flag
             WHERE flagged AND role <> 'adjudication' AND ${among('item', items)}
               AND ${FIRST_FLAG} > ${LAST_DECISION}
       UNION SELECT item, 'label-kept' FROM proxy_events CROSS JOIN label_events ON key = event
             WHERE role = 'rating' AND ${among('item', items)}
       UNION SELECT item, iif(${IS_STILL_OPEN}, 'reopened', 'was-reopened') FROM reopenings
             WHERE ${among('item', items)})
     WHERE mark IS NOT NULL`,
  );
}

/** The keys of the newest rows that a cache has read, so that it can read only later ones. */
export interface ReviewCursor {
  event: number;
  reopening: number;
}

export function readReviewCursor(db: Connection): ReviewCursor {
  const last = (table: string) =>
    db.get<{ key: number | null }>(`SELECT max(key) AS key FROM ${table}`)?.key ?? 0;
  return { event: last('label_events'), reopening: last('reopenings') };
}

export function itemsChangedSince(db: Connection, { event, reopening }: ReviewCursor): number[] {
  const rows = db.tuples<[number]>(
    `SELECT item FROM label_events NOT INDEXED WHERE key > ?
     UNION ALL SELECT item FROM reopenings WHERE key > ?`,
    event,
    reopening,
  );
  return [...new Set(rows.flat())];
}
