import type { OtherAttempt } from '../../core/contract/attempts.ts';
import type { Connection } from '../sqlite/connection.ts';
import type { ItemRef } from './items.ts';

export function listOtherAttempts(db: Connection, { key }: ItemRef): OtherAttempt[] {
  return db.all<OtherAttempt>(
    `SELECT other.id, other.run, other.trial, other.step_count AS stepCount
     FROM items AS own JOIN items AS other USING (suite, task)
     WHERE own.key = :key AND other.key <> :key AND other.step_count IS NOT NULL
     ORDER BY other.run, other.sort_key, other.key`,
    { key },
  );
}
