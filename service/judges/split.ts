/** Splitting a study's tasks into development and test. The pool does the reading and comparing. */
import { storeSplit } from '../../db/judges/split.ts';
import { readSplitDesign, storeFingerprint, storeParts } from '../../db/judges/split-tasks.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { LongWrite } from '../runtime/long-writes.ts';
import { runTask, streamTask, type WorkOptions } from '../runtime/pool.ts';

/** Returns how many requests had no fingerprint yet. */
async function fingerprintRequests(db: StudyConnection, options: WorkOptions): Promise<number> {
  const write = new LongWrite(db);
  let count = 0;
  for await (const batch of streamTask('split.fingerprints', null, { db, ...options })) {
    await write.run(batch.map((each) => () => storeFingerprint(db, each)));
    count += batch.length;
  }
  return count;
}

export async function splitStudy(
  db: StudyConnection,
  design: { testShare: number; seed: number },
  options: WorkOptions,
): Promise<void> {
  await fingerprintRequests(db, options);
  const groups = await runTask('split.groups', { ifUnplaced: false }, { db, ...options });
  await db.writeWhenFree(() => storeSplit(db, design, groups));
}

/** In a study that is split, gives a part to each task that has none. */
export async function placeNewTasks(db: StudyConnection): Promise<void> {
  const design = readSplitDesign(db);
  if (!design) return;
  // With no new request, an import that was killed may still have left tasks that have no part.
  const ifUnplaced = (await fingerprintRequests(db, {})) === 0;
  const groups = await runTask('split.groups', { ifUnplaced }, { db });
  if (groups.length > 0) await db.writeWhenFree(() => storeParts(db, design, groups));
}
