import type { CountedRole, LabelContent, LabelEvent } from '../../core/model/label.ts';
import { type Standing, standingOf } from '../../core/model/label-state.ts';
import { questionsToAskAgain } from '../../core/model/meanings.ts';
import { currentRubric, listRubrics, pinContent, unpinContent } from '../rubrics/rubrics.ts';
import type { Connection } from '../sqlite/connection.ts';
import { checksumOf } from '../sqlite/hash.ts';

export interface StoredEvent extends LabelEvent {
  key: number;
  /** Null for an event made in the window, here or in a packet. */
  importKey: number | null;
  /** By the clock of the machine that made it. It is shown, and decides nothing. */
  recordedAt: string;
}

/** Whose standing, on what. */
export interface Holder extends Pick<LabelEvent, 'rater' | 'role'> {
  item: number;
}

export interface CurrentStanding extends Standing {
  /** The questions that the rubric has come to ask since the label was made. */
  askAgain: string[];
}

/** A condition on `standings` or `label_events` that leaves out practice and repeats. */
export const IS_COUNTED = `role IN ('rating', 'adjudication')`;

type EventRow = Omit<StoredEvent, keyof LabelContent | 'supersedes' | 'shown'> &
  Record<'content' | 'supersedes' | 'shown', string>;

export function readEvents(db: Connection, { item, rater, role }: Holder): StoredEvent[] {
  return db
    .all<EventRow>(
      `SELECT key, id, rater, role, action, supersedes, rubric, shown, queue,
              active_ms AS activeMs, content, import AS importKey, recorded_at AS recordedAt
       FROM label_events WHERE item = ? AND rater = ? AND role = ?`,
      item,
      rater,
      role,
    )
    .map(({ content, supersedes, shown, ...row }) => ({
      ...row,
      ...unpinContent(db, content, row.rubric),
      supersedes: JSON.parse(supersedes),
      shown: JSON.parse(shown),
    }));
}

function standUnderRubric(db: Connection, events: StoredEvent[]): CurrentStanding {
  const standing = standingOf(events);
  const now = currentRubric(db);
  const labels =
    standing.state === 'labelled' || standing.state === 'conflict' ? standing.current : [];
  // Disputed answers too, since a change of meaning outdates both sides of a conflict.
  const answers = labels.flatMap((event) => event.answers);
  const askAgain = labels.flatMap(({ rubric }) => {
    const then = rubric === now.id ? now : listRubrics(db).find(({ id }) => id === rubric);
    return questionsToAskAgain(now, then ?? now, answers);
  });
  return { ...standing, askAgain: [...new Set(askAgain)] };
}

export function readStanding(db: Connection, holder: Holder): CurrentStanding {
  return standUnderRubric(db, readEvents(db, holder));
}

type EventFields = Pick<
  StoredEvent,
  'id' | 'action' | 'rubric' | 'queue' | 'activeMs' | 'supersedes' | 'shown' | 'recordedAt'
>;

/** Leaves the standings as they were. `content` is the label's JSON. Returns the event's key. */
export function storeEvent(
  db: Connection,
  { item, rater, role }: Holder,
  { id, action, rubric, queue, activeMs, supersedes, shown, recordedAt }: EventFields,
  content: string,
  importKey: number | null,
): number {
  const parts = [JSON.stringify(supersedes), JSON.stringify(shown), content];
  return db.run(
    `INSERT INTO label_events (id, item, rater, role, action, rubric, queue, active_ms,
                               supersedes, shown, content, import, recorded_at, checksum)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[id, item, rater, role, action, rubric, queue, activeMs],
    ...[...parts, importKey, recordedAt, checksumOf(rater, role, action, ...parts)],
  );
}

/** Appends an event and brings the projection up to date. Call it inside a write. */
export function appendEvent(
  db: Connection,
  item: number,
  event: LabelEvent,
  importKey: number | null = null,
): Standing {
  const { rater, role } = event;
  const holder = { item, rater, role };
  const earlier = readEvents(db, holder);
  const recordedAt = new Date().toISOString();
  const key = storeEvent(db, holder, { ...event, recordedAt }, pinContent(db, event), importKey);
  return project(db, holder, [...earlier, { ...event, key, importKey, recordedAt }]);
}

function project(db: Connection, { item, rater, role }: Holder, events: StoredEvent[]): Standing {
  const standing = standUnderRubric(db, events);
  const madeHere = events.filter((event) => event.importKey === null);
  db.run(
    `INSERT INTO standings (item, rater, role, state, flagged, ratings, first_event, undo_event,
                            outdated, voided)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
     SET (state, flagged, ratings, first_event, undo_event, outdated, voided) = (excluded.state,
       excluded.flagged, excluded.ratings, excluded.first_event, excluded.undo_event,
       excluded.outdated, excluded.voided)`,
    ...[item, rater, role, standing.state],
    Number(standing.current.some((event) => event.flagged)),
    JSON.stringify(standing.ratings),
    madeHere.length > 0 ? Math.min(...madeHere.map((event) => event.key)) : null,
    madeHere.find((event) => event === standing.undoable)?.key ?? null,
    Number(standing.askAgain.length > 0),
    standing.voided && JSON.stringify(standing.voided.ratings),
  );
  return standing;
}

/** Everyone who has acted on the item, in each of their roles. */
export function listAllHolders(db: Connection, item: number): Holder[] {
  return db.all<Holder>(
    'SELECT DISTINCT item, rater, role FROM label_events WHERE item = ? ORDER BY rater',
    item,
  );
}

/** Its raters and adjudicators. */
export function listHolders(db: Connection, item: number): (Holder & { role: CountedRole })[] {
  return listAllHolders(db, item).flatMap(({ role, ...holder }) =>
    role === 'rating' || role === 'adjudication' ? [{ ...holder, role }] : [],
  );
}

export function rebuildStandings(db: Connection, item: number): void {
  db.run('DELETE FROM standings WHERE item = ?', item);
  for (const holder of listAllHolders(db, item)) project(db, holder, readEvents(db, holder));
}

/** For when the rubric has changed what the same events amount to. */
export function rebuildAllStandings(db: Connection): void {
  for (const [item] of db.tuples<[number]>('SELECT DISTINCT item FROM label_events')) {
    rebuildStandings(db, item);
  }
}

export function countLabels(db: Connection): number {
  return db.count(`standings WHERE state = 'labelled' AND ${IS_COUNTED}`);
}

export function countByRater(
  db: Connection,
): { name: string; labels: number; decisions: number; conflicts: number }[] {
  return db.all(
    `SELECT rater AS name, sum(n * (state = 'labelled' AND role = 'rating')) AS labels,
            sum(n * (state = 'labelled' AND role = 'adjudication')) AS decisions,
            sum(n * (state = 'conflict')) AS conflicts
     FROM standing_counts WHERE ${IS_COUNTED} GROUP BY rater`,
  );
}

/** Where the rater's latest label, skip or void that is still in force was made. */
export function latestUndoable(db: Connection, rater: string): Holder | undefined {
  return db.get<Holder>(
    `SELECT item, rater, role FROM standings
     WHERE rater = ? AND undo_event IS NOT NULL AND role <> 'adjudication'
     ORDER BY undo_event DESC LIMIT 1`,
    rater,
  );
}
