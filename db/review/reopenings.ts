import type { Connection } from '../sqlite/connection.ts';

/** A condition on `reopenings`: no decision made since the reopening is in force. */
export const IS_STILL_OPEN = `NOT EXISTS (SELECT 1 FROM label_states
  WHERE label_states.item = reopenings.item AND role = 'adjudication' AND undo_event > after_event)`;

/**
 * Records the last event's key. Events made in the window are never deleted, so later ones have
 * higher keys.
 */
export function storeReopening(db: Connection, item: number, reviewer: string, reason: string) {
  db.run(
    `INSERT INTO reopenings (item, reviewer, reason, after_event, recorded_at)
     SELECT :item, :reviewer, :reason, coalesce(max(key), 0), :now FROM label_events
     WHERE item = :item AND import IS NULL`,
    { item, reviewer, reason, now: new Date().toISOString() },
  );
}

/** Oldest first. */
export function listReopenings(db: Connection, item: number) {
  return db.all<{ reviewer: string; reason: string; at: string; isOpen: number }>(
    `SELECT reviewer, reason, recorded_at AS at, ${IS_STILL_OPEN} AS isOpen
     FROM reopenings WHERE item = ? ORDER BY key`,
    item,
  );
}
