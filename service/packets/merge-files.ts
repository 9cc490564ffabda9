import type { MergeSummary } from '../../core/packets/work.ts';
import { withRollback } from '../../db/sqlite/rollback.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { LongWrite } from '../runtime/long-writes.ts';
import { runTask, type WorkOptions } from '../runtime/pool.ts';
import { type CheckedWork, isRefusal, mergeSteps, mergeWork } from './merge.ts';

type MergeOptions = WorkOptions & { dryRun?: boolean };

/**
 * Only a dry run can be cancelled once it has begun, so that a file goes in whole. A crash leaves
 * whole trajectories' labels, and the study says so until merging again has added the rest.
 */
export function mergeChecked(
  db: StudyConnection,
  works: CheckedWork[],
  { dryRun, signal, progress }: MergeOptions = {},
): Promise<void> {
  return new LongWrite(db).run(mergeSteps(db, works), {
    dryRun,
    progress,
    signal: dryRun ? signal : undefined,
  });
}

/** Each file goes in whole or is refused whole. What an earlier file brought is not new in a later. */
export async function mergeFiles(
  db: StudyConnection,
  files: string[],
  options: MergeOptions = {},
): Promise<MergeSummary> {
  const { dryRun, signal } = options;
  const found = await runTask('packet.checkReturns', { files }, { db, signal });
  const { rejected } = found;
  if ('checked' in found) {
    await mergeChecked(db, found.checked, options);
    const merged = found.checked.map(({ file, rater, counts }) => ({ file, rater, ...counts }));
    return { merged, rejected };
  }

  // Adding a rubric version rebuilds every label's state, which has to be one commit in any case.
  const mergeAll = () =>
    found.unchecked.flatMap(({ file, work }) => {
      try {
        return { file, rater: work.rater, ...mergeWork(db, work) };
      } catch (error) {
        if (!isRefusal(error)) throw error;
        rejected.push({ file, reason: error.message });
        return [];
      }
    });
  const merged = await db.writeWhenFree(dryRun ? () => withRollback(db, mergeAll) : mergeAll);
  return { merged, rejected };
}
