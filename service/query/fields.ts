import { RATING_TOPICS } from '../../core/changes/topics.ts';
import { listJudges } from '../../db/judges/verdicts.ts';
import { listQuestions } from '../../db/rubrics/rubrics.ts';
import { answerFields } from './answer-fields.ts';
import type { Catalog } from './catalog.ts';
import type { QueryField } from './field.ts';
import { findingFields } from './finding-fields.ts';
import { logFields, metadataFields } from './log-fields.ts';
import { progressFields, queueFields, tagFields } from './work-fields.ts';

/**
 * The study's fields as one rater has them, or with null, as they are for the whole study.
 * `reveal` adds the log's revealing fields, and gives runs their real names.
 */
export function listFields(catalog: Catalog, rater: string | null, reveal = false): QueryField[] {
  const { db } = catalog;
  const judges = catalog.remember(['judges'], RATING_TOPICS, () => listJudges(db));
  return [
    ...progressFields(catalog, rater),
    ...logFields(catalog, rater, reveal),
    ...tagFields(catalog, rater),
    ...queueFields(catalog, rater),
    ...metadataFields(catalog, rater === null ? 'allMetadata' : 'metadata'),
    ...(reveal && rater !== null ? metadataFields(catalog, 'revealing') : []),
    ...listQuestions(db).flatMap((question, index) => {
      // The first question's columns need no prefix.
      const named = (who: string) => (index === 0 ? who : `${question.title}: ${who}`);
      return [
        ...answerFields(catalog, rater, question, judges, named),
        ...findingFields(catalog, question, judges, named),
      ];
    }),
  ];
}
