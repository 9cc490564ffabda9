/** The part of a merge that only reads, and so runs in the pool. */
import type { MergeSummary, Work, WorkEvent } from '../../core/packets/work.ts';
import { readSettings } from '../../db/study/settings.ts';
import { problemOf } from '../runtime/problems.ts';
import type { StudyTask } from '../runtime/task.ts';
import { type CheckedWork, checkWork, isRefusal } from './merge.ts';
import { readReturnFile, workInReturn } from './return-file.ts';
import { lackingRubrics } from './returned-rubrics.ts';

/** Labels can be checked only against their rubrics, so not yet where the study lacks one. */
type Returns = Pick<MergeSummary, 'rejected'> &
  ({ checked: (CheckedWork & { file: string })[] } | { unchecked: { file: string; work: Work }[] });

export function checkReturns({ files }: { files: string[] }, { db, signal }: StudyTask): Returns {
  const rejected: MergeSummary['rejected'] = [];
  const readable = files.flatMap((file) => {
    try {
      const work = readReturnFile(file, db);
      return { file, work, lacksRubric: lackingRubrics(db, work).length > 0 };
    } catch (error) {
      signal.throwIfAborted();
      rejected.push({ file, reason: problemOf(error).message });
      return [];
    }
  });
  if (readable.some(({ lacksRubric }) => lacksRubric)) return { rejected, unchecked: readable };

  const earlier = new Map<string, WorkEvent>();
  const checked = readable.flatMap(({ file, work }) => {
    try {
      return { file, ...checkWork(db, work, earlier) };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      rejected.push({ file, reason: error.message });
      return [];
    }
  });
  return { rejected, checked };
}

/**
 * For a file in a shared folder. Null if it is another study's, or another rater's in a packet. The
 * work is left unchecked if the study lacks its rubric.
 */
export function checkSharedReturn(
  { bytes }: { bytes: Uint8Array },
  { db }: StudyTask,
): CheckedWork | Work | null {
  const { id, packetFor } = readSettings(db);
  const work = workInReturn(bytes, db);
  if (work.study.id !== id || (packetFor ?? work.rater) !== work.rater) return null;
  return lackingRubrics(db, work).length > 0 ? work : checkWork(db, work);
}
