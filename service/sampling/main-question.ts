import type { Question } from '../../core/model/rubric.ts';
import { currentRubric } from '../../db/rubrics/rubrics.ts';
import type { Connection } from '../../db/sqlite/connection.ts';

/** Strata, discovery, accuracy on gold and consistency all go by the rubric's first question. */
export function mainQuestion(db: Connection): Question {
  const [question] = currentRubric(db).questions;
  if (!question) throw new Error('the rubric has no question');
  return question;
}

/**
 * The answers to a question, without "cannot tell". There are several only for a question about
 * each step.
 */
export function answersTo<Given extends { question: string; value: unknown }>(
  { id }: Question,
  { answers }: { answers: Given[] },
): Given[] {
  return answers.filter(({ question, value }) => question === id && value !== null);
}
