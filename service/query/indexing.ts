import { lastKey } from '../../db/items/items.ts';
import { indexMore, lastIndexed } from '../../db/query/search.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import type { JobRunner } from '../jobs/runner.ts';
import { LongWrite } from '../runtime/long-writes.ts';

/** The Library is usually open meanwhile, and each of its calls passes through this thread. */
const LONGEST_COMMIT_MS = 15;
const INDEXING = { kind: 'index', key: 'search', title: 'Indexing for search', isRoutine: true };

/** Has the search index catch up with the items, in the background. */
export async function catchUp(jobs: JobRunner, db: StudyConnection): Promise<void> {
  const isBehind = () => lastIndexed(db) < lastKey(db);
  try {
    if (db.isReadOnly || !isBehind() || jobs.isRunning(db, INDEXING.kind)) return;
    // An import needs the processor and the lock more. Listing what it brought starts this again.
    if (jobs.isRunning(db, 'import')) return;
    await jobs.run(db, INDEXING, async (job) => {
      const write = new LongWrite(db);
      while (isBehind()) {
        job.progress(lastIndexed(db), lastKey(db));
        job.signal.throwIfAborted();
        job.requireLease();
        await write.commit((allowed) => indexMore(db, Math.min(allowed, LONGEST_COMMIT_MS)));
      }
    });
  } catch {
    // A closed, locked or full study makes a search slower, not wrong. The next call tries again.
  }
}
