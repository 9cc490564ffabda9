import { existsSync, rmSync } from 'node:fs';
import { lastKey } from '../../db/items/items.ts';
import { connect } from '../../db/sqlite/open.ts';

/** Removes a closed study that has no items. One with a log beside it is open in another process. */
export function removeIfEmpty(study: string): void {
  if (!existsSync(study) || existsSync(`${study}-wal`)) return;
  const db = connect(study);
  const isEmpty = lastKey(db) === 0;
  db.close();
  if (isEmpty) rmSync(study);
}
