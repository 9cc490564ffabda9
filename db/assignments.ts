import type { Role } from '../core/label.ts';
import type { Connection } from './connection.ts';

/** One turn in a rater's part of a planned queue. A hidden gold item is a rating like any other. */
export interface Assignment {
  item: number;
  role: Exclude<Role, 'adjudication'>;
}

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
