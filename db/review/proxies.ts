import type { LabelKey } from '../labels/labels.ts';
import type { Connection } from '../sqlite/connection.ts';

export interface Proxy {
  reviewer: string;
  /** The id of the decision for which the reviewer made this event. */
  decision: string | null;
}

export function recordProxy(db: Connection, labelKey: LabelKey, event: string, proxy: Proxy): void {
  db.run(
    `INSERT INTO proxy_events SELECT key, ?, ? FROM label_events
     WHERE item = ? AND rater = ? AND id = ?`,
    ...[proxy.reviewer, proxy.decision, labelKey.item, labelKey.rater, event],
  );
}

/** The item's events that a reviewer made in a rater's name, with each event's key and rater. */
export function listProxies(db: Connection, item: number) {
  return db.all<Proxy & LabelKey & { event: number }>(
    `SELECT event, reviewer, decision, item, rater, role
     FROM label_events JOIN proxy_events ON event = key WHERE item = ?`,
    item,
  );
}

/** Where the reviewer's latest decision, or choice between two labels, is still in force. */
export function latestReviewed(
  db: Connection,
  reviewer: string,
  item: number | null = null,
): LabelKey | undefined {
  return db.get<LabelKey>(
    `SELECT item, rater, role FROM (
       SELECT item, rater, role, undo_event FROM label_states INDEXED BY standings_for_review
       WHERE (flagged OR role = 'adjudication') AND role = 'adjudication' AND rater = :reviewer
       UNION ALL
       SELECT item, rater, role, undo_event
       FROM proxy_events CROSS JOIN label_events ON key = event CROSS JOIN label_states USING (item, rater, role)
       WHERE reviewer = :reviewer AND undo_event = event)
     WHERE undo_event IS NOT NULL AND item = coalesce(:item, item)
     ORDER BY undo_event DESC LIMIT 1`,
    { reviewer, item },
  );
}
