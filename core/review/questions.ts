import type { Question } from '../model/rubric.ts';
import type { RaterAnswers } from './tallies.ts';

/** The questions that a study can review, each in its newest meaning. */
export interface ReviewQuestions {
  rubric: Question[];
  /** Questions that only imported labels, or labels under an earlier rubric, answer. */
  others: Question[];
}

/**
 * The questions that an adjudicator is asked of one item: the rubric's, and any others that the
 * item's labels answer. If the labels answer nothing in the rubric, its questions are left out. The
 * first question in the result must be decided.
 */
export function questionsOn(
  allAnswers: RaterAnswers[],
  { rubric, others }: ReviewQuestions,
): Question[] {
  const answered = new Set(
    allAnswers.flatMap(({ ratings }) => ratings.map((each) => each.question)),
  );
  const isAnswered = ({ id }: Question) => answered.has(id);
  const extra = others.filter(isAnswered).map((question) => ({ ...question, required: false }));
  const asked = extra.length === 0 || rubric.some(isAnswered) ? [...rubric, ...extra] : extra;
  return asked.map((question, index) => (index === 0 ? { ...question, required: true } : question));
}
