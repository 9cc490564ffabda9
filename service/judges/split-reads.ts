import { groupStudy, hasUnplacedTasks } from '../../db/judges/split.ts';
import { fingerprintsOf, listUnfingerprinted } from '../../db/judges/split-tasks.ts';
import type { StudyTask } from '../runtime/task.ts';

const REQUESTS_IN_A_BATCH = 1000;

export async function* newFingerprints(_: null, { db, progress }: StudyTask) {
  const items = listUnfingerprinted(db);
  for (let first = 0; first < items.length; first += REQUESTS_IN_A_BATCH) {
    progress(first, items.length);
    yield fingerprintsOf(db, items.slice(first, first + REQUESTS_IN_A_BATCH));
  }
}

/** With `ifUnplaced`, there are no groups unless some task has no part. */
export function taskGroups({ ifUnplaced }: { ifUnplaced: boolean }, { db }: StudyTask): string[][] {
  return ifUnplaced && !hasUnplacedTasks(db) ? [] : groupStudy(db);
}
