import type { JudgeRef } from '../../core/judges/common.ts';
import { listItems } from '../../db/items/items.ts';
import { countJudged, fileVerdict } from '../../db/judges/items.ts';
import { listSavedJudges, requireJudge } from '../../db/judges/judges.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { LongWrite } from '../runtime/long-writes.ts';
import { prepareSaved } from './kinds.ts';

/** Gives a judge every verdict that follows from stored ones, also on items with no transcript. */
export async function deriveVerdicts(
  db: StudyConnection,
  ref: JudgeRef,
  signal?: AbortSignal,
): Promise<void> {
  const { fromStored } = prepareSaved(db, ref).judge;
  if (!fromStored) return;
  const { rubric } = requireJudge(db, ref);
  await new LongWrite(db).run(
    listItems(db).map((item) => () => {
      const content = countJudged(db, item.key, ref) !== 'answered' && fromStored(item);
      if (content) fileVerdict(db, item.key, { ...ref, ...content }, rubric);
    }),
    { signal },
  );
}

/** Passes a judge's new verdicts on to the fits and thresholds that read it, and on to theirs. */
export async function updateRecalibrations(
  db: StudyConnection,
  source: JudgeRef,
  signal: AbortSignal,
): Promise<void> {
  for (const { judge, version, definition } of listSavedJudges(db)) {
    if (definition.kind !== 'recalibrated') continue;
    if (definition.source.judge !== source.judge || definition.source.version !== source.version)
      continue;
    await deriveVerdicts(db, { judge, version }, signal);
    await updateRecalibrations(db, { judge, version }, signal);
  }
}
