import type { Exposure } from '../../core/model/label.ts';
import type { Connection } from '../sqlite/connection.ts';

export function readExposures(db: Connection, item: number, rater: string): Exposure[] {
  return db
    .all<{ shown: Exposure }>(
      'SELECT shown FROM exposures WHERE item = ? AND rater = ?',
      item,
      rater,
    )
    .map((row) => row.shown);
}

export function recordExposure(db: Connection, item: number, rater: string, shown: Exposure): void {
  db.run('INSERT INTO exposures VALUES (?, ?, ?) ON CONFLICT DO NOTHING', item, rater, shown);
}
