import type { LabelContent, LabelEvent } from '../core/label.ts';
import { type Standing, standingOf } from '../core/standing.ts';
import type { Connection } from './connection.ts';

export interface StoredEvent extends LabelEvent {
  key: number;
  /** Null for an event made in the window. */
  importKey: number | null;
}

/** Whose standing, on what. */
export interface Holder extends Pick<LabelEvent, 'rater' | 'role'> {
  item: number;
}

type EventRow = Omit<StoredEvent, keyof LabelContent | 'supersedes' | 'shown'> &
  Record<'content' | 'supersedes' | 'shown', string>;

export function readEvents(db: Connection, { item, rater, role }: Holder): StoredEvent[] {
  return db
    .all<EventRow>(
      `SELECT key, id, rater, role, action, supersedes, rubric, shown, queue,
              active_ms AS activeMs, content, import AS importKey
       FROM label_events WHERE item = ? AND rater = ? AND role = ?`,
      item,
      rater,
      role,
    )
    .map(({ content, supersedes, shown, ...row }) => ({
      ...row,
      ...(JSON.parse(content) as LabelContent),
      supersedes: JSON.parse(supersedes),
      shown: JSON.parse(shown),
    }));
}

export function readStanding(db: Connection, holder: Holder): Standing {
  return standingOf(readEvents(db, holder));
}

/** Appends an event and brings the projection up to date. Call it inside a write. */
export function appendEvent(
  db: Connection,
  item: number,
  event: LabelEvent,
  importKey: number | null = null,
): Standing {
  const { id, rater, role, action, rubric, queue, activeMs, answers, evidence, note, flagged } =
    event;
  const holder = { item, rater, role };
  const earlier = readEvents(db, holder);
  const key = db.run(
    `INSERT INTO label_events (id, item, rater, role, action, rubric, queue, active_ms,
                               supersedes, shown, content, import, recorded_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[id, item, rater, role, action, rubric, queue, activeMs],
    JSON.stringify(event.supersedes),
    JSON.stringify(event.shown),
    JSON.stringify({ answers, evidence, note, flagged }),
    importKey,
    new Date().toISOString(),
  );
  return project(db, holder, [...earlier, { ...event, key, importKey }]);
}

function project(db: Connection, { item, rater, role }: Holder, events: StoredEvent[]): Standing {
  const standing = standingOf(events);
  const madeHere = events.filter((event) => event.importKey === null);
  const undoable = standing.heads.length === 1 && standing.current.length === 1;
  db.run(
    'INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    ...[item, rater, role, standing.state],
    Number(standing.current.some((event) => event.flagged)),
    JSON.stringify(standing.ratings),
    madeHere.length > 0 ? Math.min(...madeHere.map((event) => event.key)) : null,
    madeHere.find((event) => undoable && event === standing.current[0])?.key ?? null,
  );
  return standing;
}

export function listHolders(db: Connection, item: number): Holder[] {
  return db.all<Holder>(
    'SELECT DISTINCT item, rater, role FROM label_events WHERE item = ? ORDER BY rater',
    item,
  );
}

export function rebuildStandings(db: Connection, item: number): void {
  db.run('DELETE FROM standings WHERE item = ?', item);
  for (const holder of listHolders(db, item)) project(db, holder, readEvents(db, holder));
}

export function countByRater(
  db: Connection,
): { name: string; labels: number; conflicts: number }[] {
  return db.all(
    `SELECT rater AS name, sum(state = 'labelled') AS labels, sum(state = 'conflict') AS conflicts
     FROM standings GROUP BY rater`,
  );
}

/** The item of the rater's latest label or skip that is still in force. */
export function latestUndoable(db: Connection, rater: string): number | undefined {
  return db.get<{ item: number }>(
    `SELECT item FROM standings WHERE rater = ? AND undo_event IS NOT NULL
     ORDER BY undo_event DESC LIMIT 1`,
    rater,
  )?.item;
}

export function isAnswered(db: Connection, question: string): boolean {
  const mentions = (table: string, column: string) =>
    db.get(
      `SELECT 1 FROM ${table}, json_each(${column}) AS answer
       WHERE answer.value ->> 'question' = ? LIMIT 1`,
      question,
    ) !== undefined;
  return mentions('label_events', `content, '$.answers'`) || mentions('verdicts', 'answers');
}
