import { ConcordError } from '../../core/errors.ts';
import { canonicalJson } from '../../core/json.ts';
import { meaningOf, retiredId, shapeOf } from '../../core/meanings.ts';
import type { Question, Rubric } from '../../core/rubric.ts';
import type { Connection } from '../../db/connection.ts';
import { isAnswered, rebuildAllStandings } from '../../db/labels.ts';
import { currentRubric, listQuestions, storeRubric } from '../../db/rubrics.ts';
import { updateSettings } from '../../db/settings.ts';

function numberMeanings(db: Connection, questions: Question[], newMeanings: string[]): Question[] {
  const known = new Map(listQuestions(db).map((question) => [question.id, question]));
  return questions.map(({ meaning: _, ...question }) => {
    const { id } = question;
    const before = known.get(id);
    if (!before) return question;
    const isNamed = newMeanings.includes(id);
    const isNew = isNamed || (shapeOf(before) !== shapeOf(question) && isAnswered(db, id));
    if (isNew && !isNamed) {
      throw new ConcordError(
        'unusable-input',
        `This study already has answers to "${id}", and this rubric asks it with other options. That is a change of meaning, which must be confirmed, so the rubric was not changed.`,
      );
    }
    if (isNew && known.has(retiredId(id, meaningOf(before)))) {
      throw new ConcordError(
        'unusable-input',
        `The earlier answers to "${id}" would be kept as "${retiredId(id, meaningOf(before))}", which is another question here. Give the changed question a new id.`,
      );
    }
    const meaning = meaningOf(before) + Number(isNew);
    return meaning === 1 ? question : { ...question, meaning };
  });
}

/** All of a rubric that a standing depends on. */
function demandsOf({ questions }: Rubric): string {
  return canonicalJson(
    questions.map(({ id, meaning = 1, required, when = null }) => [id, meaning, required, when]),
  );
}

/**
 * Makes it the rubric that raters answer. The questions in `newMeanings` are asked again, and their
 * answers so far are kept apart. Any other question keeps its answers, so must keep its options.
 */
export function adoptRubric(db: Connection, rubric: Rubric, newMeanings: string[] = []): void {
  const before = currentRubric(db);
  const numbered = { ...rubric, questions: numberMeanings(db, rubric.questions, newMeanings) };
  // A meaning can be retired only if a stored version defines it.
  if (newMeanings.length > 0) storeRubric(db, before);
  updateSettings(db, { rubric: storeRubric(db, numbered) });
  if (demandsOf(numbered) !== demandsOf(before)) rebuildAllStandings(db);
}
