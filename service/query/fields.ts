import { RATING_TOPICS } from '../../core/changes/topics.ts';
import { listJudges } from '../../db/judges/verdicts.ts';
import { listQuestions } from '../../db/rubrics/rubrics.ts';
import { answerFields, labelStateField } from './answer-fields.ts';
import type { Catalog } from './catalog.ts';
import type { QueryField } from './field.ts';
import { findingFields } from './finding-fields.ts';
import { itemFields } from './item-fields.ts';

/** Every field of the study, as one rater has it. With `reveal`, runs have their real names. */
export function listFields(catalog: Catalog, rater: string, reveal = false): QueryField[] {
  const { db } = catalog;
  const judges = catalog.remember(['judges'], RATING_TOPICS, () => listJudges(db));
  return [
    labelStateField(catalog, rater),
    ...itemFields(catalog, rater, reveal),
    ...listQuestions(db).flatMap((question, index) => {
      // The first question goes without saying.
      const named = (who: string) => (index === 0 ? who : `${question.title}: ${who}`);
      return [
        ...answerFields(catalog, rater, question, judges, named),
        ...findingFields(catalog, rater, question, judges, named),
      ];
    }),
  ];
}
