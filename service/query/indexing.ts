import { setTimeout as pause } from 'node:timers/promises';
import { lastKey } from '../../db/items/items.ts';
import { indexMore, lastIndexed } from '../../db/query/search.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';

const TURN_MS = 10;
const running = new WeakSet<StudyConnection>();

/** Has the search index catch up with the items, in the background. */
export async function catchUp(db: StudyConnection): Promise<void> {
  if (running.has(db)) return;
  running.add(db);
  try {
    while (lastIndexed(db) < lastKey(db)) {
      await pause(TURN_MS, undefined, { ref: false });
      await db.writeWhenFree(() => indexMore(db, TURN_MS));
    }
  } catch {
    // A closed, locked or full study makes a search slower, not wrong. The next call tries again.
  } finally {
    running.delete(db);
  }
}
