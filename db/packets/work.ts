import type { Work, WorkDraft, WorkEvent } from '../../core/packets/work.ts';
import { parseStored } from '../integrity/stored-json.ts';
import { type LabelKey, storeEvent } from '../labels/labels.ts';
import { carryRubrics } from '../rubrics/rubrics.ts';
import type { Connection } from '../sqlite/connection.ts';
import { readSettings } from '../study/settings.ts';

/** In a packet, the import that holds whatever the lead had imported under the rater's name. */
export const LEADS_IMPORT = 0;

/** A lead's imports stay the lead's to remove, so they never come back as the rater's own work. */
export const IS_OWN_WORK = `(event.import IS NULL OR
  (event.import <> ${LEADS_IMPORT} AND (SELECT packet_for FROM study) IS NOT NULL))`;

type EventRow = Omit<WorkEvent, 'supersedes' | 'shown' | 'content'> &
  Record<'supersedes' | 'shown' | 'content', string>;

function selectEvents(db: Connection, where: string, ...values: (string | number)[]): WorkEvent[] {
  return db
    .all<EventRow>(
      `SELECT event.id, items.id AS item, role, action, supersedes, rubric, shown, queue,
              active_ms AS activeMs, content, recorded_at AS recordedAt
       FROM label_events AS event JOIN items ON items.key = event.item
       WHERE ${where} ORDER BY event.key`,
      ...values,
    )
    .map((row) => ({
      ...row,
      supersedes: parseStored('label_events.supersedes', row.supersedes),
      shown: parseStored('label_events.shown', row.shown),
      content: parseStored('label_events.content', row.content),
    }));
}

/** With `afterEvent`, only the events stored since the one with that key. */
export function readWork(db: Connection, rater: string, afterEvent = 0): Work {
  const { id, name } = readSettings(db);
  const events = selectEvents(
    db,
    `rater = ? AND event.key > ? AND ${IS_OWN_WORK}`,
    rater,
    afterEvent,
  );
  return {
    study: { id, name },
    rater,
    events,
    rubrics: carryRubrics(
      db,
      events.map(({ rubric }) => rubric),
    ),
    exposures: db.all(
      `SELECT id AS item, shown FROM exposures JOIN items ON key = item WHERE rater = ?
       ORDER BY id, shown`,
      rater,
    ),
  };
}

export function readTurnEvents(db: Connection, { item, rater, role }: LabelKey) {
  const select = (condition: string) =>
    selectEvents(
      db,
      `event.item = ? AND rater = ? AND role = ? AND ${condition}`,
      item,
      rater,
      role,
    );
  return { own: select(IS_OWN_WORK), imported: select(`NOT ${IS_OWN_WORK}`) };
}

export function lastEventKey(db: Connection): number {
  return db.get<{ key: number | null }>('SELECT max(key) AS key FROM label_events')?.key ?? 0;
}

export function findEvent(
  db: Connection,
  item: number,
  rater: string,
  id: string,
): WorkEvent | undefined {
  return selectEvents(db, 'event.item = ? AND rater = ? AND event.id = ?', item, rater, id)[0];
}

/** Stores it as it was made. The item's label states then need rebuilding. */
export function insertEvent(
  db: Connection,
  item: number,
  rater: string,
  event: WorkEvent,
  importKey: number | null = null,
): void {
  storeEvent(
    db,
    { item, rater, role: event.role },
    event,
    JSON.stringify(event.content),
    importKey,
  );
}

export function readDrafts(db: Connection, rater: string): WorkDraft[] {
  return db
    .all<Omit<WorkDraft, 'content'> & { content: string }>(
      `SELECT id AS item, role, content, active_ms AS activeMs
       FROM drafts JOIN items ON key = item WHERE rater = ?`,
      rater,
    )
    .map((row) => ({ ...row, content: parseStored('drafts.content', row.content) }));
}

/** Of two drafts for one turn, the one that has had more work stays. */
export function offerDraft(db: Connection, item: number, rater: string, draft: WorkDraft): void {
  db.run(
    `INSERT INTO drafts (item, rater, role, content, active_ms) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET content = excluded.content, active_ms = excluded.active_ms
     WHERE excluded.active_ms >= active_ms`,
    ...[item, rater, draft.role, JSON.stringify(draft.content), draft.activeMs],
  );
}

/** Only a packet keeps track of what has been sent. */
export function markSent(db: Connection, events: WorkEvent[]): void {
  db.run(
    `INSERT INTO sent_events SELECT value FROM json_each(?), study WHERE packet_for IS NOT NULL
     ON CONFLICT DO NOTHING`,
    JSON.stringify(events.map(({ id }) => id)),
  );
}
