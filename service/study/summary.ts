import type { StudySummary } from '../../core/contract/study.ts';
import type { Connection } from '../../db/connection.ts';
import { countByRun } from '../../db/items.ts';
import { countByRater } from '../../db/labels.ts';
import { currentRubric, listQuestions } from '../../db/rubrics.ts';
import { readSettings } from '../../db/settings.ts';
import { listJudges } from '../../db/verdicts.ts';

export function summarize(db: Connection): StudySummary {
  const { name, mode, synthetic, packetFor } = readSettings(db);
  const counts = countByRun(db);
  const runs = counts.flatMap((run) => (run.name === null ? [] : [{ ...run, name: run.name }]));
  return {
    path: db.path,
    name,
    mode,
    synthetic,
    packetFor,
    rubric: currentRubric(db),
    questions: listQuestions(db),
    trajectories: runs.reduce((sum, run) => sum + run.trajectories, 0),
    looseItems: counts.find((run) => run.name === null)?.trajectories ?? 0,
    runs,
    raters: countByRater(db),
    judges: listJudges(db).map(({ name, verdicts }) => ({ name, verdicts })),
  };
}
