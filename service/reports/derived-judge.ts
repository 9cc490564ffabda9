import type { Verdict } from '../../core/model/verdict.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { requireItem } from '../../db/items/items.ts';
import { nextVersion } from '../../db/judges/judges.ts';
import { listJudges, storeVerdict } from '../../db/judges/verdicts.ts';
import { currentRubric, listRubrics, storeRubric } from '../../db/rubrics/rubrics.ts';
import type { Connection } from '../../db/sqlite/connection.ts';

export interface DerivedJudge {
  name: string;
  question: string;
  /** What it is derived from, and how. Each verdict keeps it as its input. */
  origin: string;
  items: { id: string; answers: Verdict['answers'] }[];
}

/** Each save is a new version, since two fits must never be pooled as one judge. */
export function storeDerivedJudge(
  db: Connection,
  { name, question, origin, items }: DerivedJudge,
): { judge: string; verdicts: number } {
  if (items.length === 0) throw new ConcordError('unusable-input', 'There is nothing to save.');
  return db.write(() => {
    const version = nextVersion(db, name);
    const asking = listRubrics(db).find(({ questions }) =>
      questions.some(({ id }) => id === question),
    );
    const rubric = asking?.id ?? storeRubric(db, currentRubric(db));
    for (const { id, answers } of items) {
      const verdict: Verdict = {
        judge: name,
        version,
        outcome: answers.some(({ value }) => value !== null) ? 'answered' : 'error',
        answers,
        rationale: null,
        citedSteps: [],
        input: origin,
        reply: null,
      };
      storeVerdict(db, requireItem(db, id).key, verdict, { rubric, importKey: null });
    }
    const saved = listJudges(db).find((each) => each.judge === name && each.version === version);
    return { judge: saved?.name ?? name, verdicts: items.length };
  });
}
