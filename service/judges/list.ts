import type { Result } from '../../core/contract/index.ts';
import { listImportedJudges } from '../../db/judges/imported.ts';
import { countRetriable } from '../../db/judges/items.ts';
import { countVerdicts, listSavedJudges } from '../../db/judges/judges.ts';
import { listArchivedJudges } from '../../db/judges/manage.ts';
import { summarizeSplit } from '../../db/judges/split.ts';
import type { StudyTask } from '../runtime/task.ts';

/** It counts every verdict, and the window asks again throughout a run, so the pool runs it. */
export function summarizeJudges(_: null, { db }: StudyTask): Result<'judge.list'> {
  return {
    versions: listSavedJudges(db).map(({ rubric, examples, ...saved }) => ({
      ...saved,
      ...countVerdicts(db, saved),
      retriable: countRetriable(db, saved),
    })),
    imported: listImportedJudges(db),
    archived: listArchivedJudges(db),
    split: summarizeSplit(db),
  };
}
