import { ConcordError } from '../../core/errors.ts';
import { canonicalJson } from '../../core/json.ts';
import type { Question, Rubric } from '../../core/rubric.ts';
import type { Connection } from '../../db/connection.ts';
import { isAnswered } from '../../db/labels.ts';
import { listQuestions, storeRubric } from '../../db/rubrics.ts';
import { updateSettings } from '../../db/settings.ts';

/** All that an answer's meaning rests on. Wording is no part of it. */
function meaningOf({ type, scope, positive, options }: Question): string {
  const ids = options.map(({ id }) => id);
  return canonicalJson([type, scope, positive, type === 'ordinal' ? ids : ids.toSorted()]);
}

/** Makes it the rubric that raters answer, unless that would change what existing answers mean. */
export function adoptRubric(db: Connection, rubric: Rubric): void {
  for (const known of listQuestions(db)) {
    const proposed = rubric.questions.find(({ id }) => id === known.id);
    if (proposed && meaningOf(proposed) !== meaningOf(known) && isAnswered(db, known.id)) {
      throw new ConcordError(
        'unusable-input',
        `This study already has answers to "${known.id}", and ${rubric.name} asks it with other options. The two could not be compared, so the rubric was not changed.`,
      );
    }
  }
  updateSettings(db, { rubric: storeRubric(db, rubric) });
}
