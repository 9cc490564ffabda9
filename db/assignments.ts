import type { Assignment } from '../core/plan/turns.ts';
import type { Connection } from './connection.ts';

/** Adds to the end of the rater's part, in this order, and sends them there when they next label. */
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
  db.run(
    'DELETE FROM seats WHERE rater = ? AND queue IN (SELECT id FROM queues WHERE NOT planned)',
    rater,
  );
}

/** By item, the raters who have rated it or are to. None of them may be given it again. */
export function listTakers(db: Connection, raters: string[]): Map<number, string[]> {
  const rows = db.tuples<[number, string]>(
    `SELECT item, rater FROM assignments WHERE rater IN (SELECT value FROM json_each(:raters))
     UNION SELECT item, rater FROM standings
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
    .tuples<[string]>('SELECT rater FROM standing_counts UNION SELECT rater FROM assignments')
    .flat();
}
