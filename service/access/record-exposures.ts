import { setImmediate as letOthersRun } from 'node:timers/promises';
import { collectExposures, recordExposures, type Unrecorded } from '../../db/labels/exposures.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';

/** Few enough that a label which arrives meanwhile hardly waits. */
const ITEMS_IN_A_COMMIT = 2000;

/**
 * Gives a read's value once all that it shows has been recorded. A read that shows nothing new
 * takes no write lock, and one that must wait for the lock holds no other call up.
 */
export async function recorded<Value>(
  db: StudyConnection,
  { value, exposures }: Unrecorded<Value>,
): Promise<Value> {
  const longest = Math.max(0, ...exposures.map(({ items }) => items.length));
  for (let start = 0; start < longest; start += ITEMS_IN_A_COMMIT) {
    if (start > 0) await letOthersRun();
    await db.writeWhenFree(() => {
      for (const { items, ...what } of exposures) {
        recordExposures(db, { ...what, items: items.slice(start, start + ITEMS_IN_A_COMMIT) });
      }
    });
  }
  return value;
}

/** For a short read on the service's own thread that uses a `Viewer`. */
export function readAndRecord<Value>(db: StudyConnection, read: () => Value): Promise<Value> {
  return recorded(
    db,
    db.read(() => collectExposures(db, read)),
  );
}
