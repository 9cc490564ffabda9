import { setTimeout as pause } from 'node:timers/promises';
import { lastKey } from '../../db/items/items.ts';
import { indexMore, lastIndexed } from '../../db/query/search.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import type { JobRunner } from '../jobs/runner.ts';

const TURN_MS = 10;
const INDEXING = { kind: 'index', key: 'search', title: 'Indexing for search', isRoutine: true };

/** Has the search index catch up with the items, in the background. */
export async function catchUp(jobs: JobRunner, db: StudyConnection): Promise<void> {
  const isBehind = () => lastIndexed(db) < lastKey(db);
  try {
    if (db.isReadOnly || !isBehind() || jobs.isRunning(db, INDEXING.kind)) return;
    await jobs.run(db, INDEXING, async (job) => {
      while (isBehind()) {
        job.progress(lastIndexed(db), lastKey(db));
        await pause(TURN_MS, undefined, { signal: job.signal });
        job.requireLease();
        await db.writeWhenFree(() => indexMore(db, TURN_MS));
      }
    });
  } catch {
    // A closed, locked or full study makes a search slower, not wrong. The next call tries again.
  }
}
