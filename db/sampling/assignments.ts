import type { Assignment } from '../../core/sampling/turns.ts';
import type { Connection } from '../sqlite/connection.ts';

/**
 * Appends turns to the rater's part of a plan, and makes the plan the queue that they label next.
 */
export function assign(db: Connection, queue: string, rater: string, turns: Assignment[]): void {
  const last = db.get<{ position: number | null }>(
    'SELECT max(position) AS position FROM assignments WHERE queue = ? AND rater = ?',
    queue,
    rater,
  );
  const first = (last?.position ?? -1) + 1;
  turns.forEach(({ item, role }, index) => {
    db.run(
      'INSERT INTO assignments VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
      ...[queue, rater, first + index, item, role],
    );
  });
  db.run('DELETE FROM leavers WHERE rater = ?', rater);
  db.run(
    'DELETE FROM queue_positions WHERE rater = ? AND queue IN (SELECT id FROM queues WHERE NOT planned)',
    rater,
  );
}

/**
 * By item, the raters who have rated it or are assigned to it. None of them may be given it again.
 */
export function listRatersByItem(db: Connection, raters: string[]): Map<number, string[]> {
  const rows = db.tuples<[number, string]>(
    `SELECT item, rater FROM assignments WHERE rater IN (SELECT value FROM json_each(:raters))
     UNION SELECT item, rater FROM label_states
           WHERE rater IN (SELECT value FROM json_each(:raters)) AND state <> 'open'`,
    { raters: JSON.stringify(raters) },
  );
  const takers = new Map<number, string[]>();
  for (const [item, rater] of rows) takers.set(item, [...(takers.get(item) ?? []), rater]);
  return takers;
}

/** Everyone who has labelled or has been assigned anything. */
export function listKnownRaters(db: Connection): string[] {
  return db
    .tuples<[string]>('SELECT rater FROM label_state_counts UNION SELECT rater FROM assignments')
    .flat();
}

export interface AssignedTurn extends Assignment {
  queue: string;
  rater: string;
  /** False for practice and hidden checks, which the plan did not select. */
  isMember: boolean;
}

/** A conflict counts as labelled: it needs a choice in Review, not another rater. */
const HAS_LABEL = `coalesce(state IN ('labelled', 'conflict') AND NOT outdated, 0)`;

/** The turns that have no label in force: those of one rater, or on one item. */
export function listUnfinished(
  db: Connection,
  of: { rater: string } | { item: number },
): AssignedTurn[] {
  return db
    .all<Omit<AssignedTurn, 'isMember'> & { isMember: number }>(
      `SELECT queue, rater, item, role, EXISTS (
         SELECT 1 FROM queue_items WHERE item = assignments.item AND queue = assignments.queue
       ) AS isMember
       FROM assignments LEFT JOIN label_states USING (item, rater, role)
       WHERE ${'rater' in of ? 'rater = :rater' : 'item = :item'} AND NOT ${HAS_LABEL}
       ORDER BY queue, rater, position`,
      of,
    )
    .map((turn) => ({ ...turn, isMember: turn.isMember === 1 }));
}

/**
 * Removes one assignment, and keeps any draft. A rater who has the item open is served their next.
 */
export function withdraw(db: Connection, { queue, rater, item, role }: AssignedTurn): void {
  const turn = 'queue = :queue AND rater = :rater AND item = :item AND role = :role';
  db.run(`DELETE FROM assignments WHERE ${turn}`, { queue, rater, item, role });
  db.run(`UPDATE queue_positions SET item = NULL WHERE ${turn}`, { queue, rater, item, role });
}

export function recordLeaver(db: Connection, rater: string): void {
  db.run('INSERT INTO leavers VALUES (?) ON CONFLICT DO NOTHING', rater);
}

export function listLeavers(db: Connection): string[] {
  return db.tuples<[string]>('SELECT rater FROM leavers').flat();
}

/** The raters of each item that the plan selected. */
export function listTeams(db: Connection, queue: string): string[][] {
  return db
    .tuples<[string]>(
      `SELECT json_group_array(rater) FROM assignments JOIN queue_items USING (item, queue)
       WHERE queue = ? AND role = 'rating' GROUP BY item`,
      queue,
    )
    .map(([raters]) => JSON.parse(raters));
}

/** Who has a part in which plan. */
export function listParts(db: Connection): { queue: string; rater: string }[] {
  return db.all('SELECT DISTINCT queue, rater FROM assignments ORDER BY queue, rater');
}
