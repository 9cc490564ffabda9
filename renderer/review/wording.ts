import type { ErrorSummary, ReviewItem } from '../../core/contract/review.ts';
import { describeValue } from '../../core/model/answers.ts';
import { valueKey } from '../../core/model/label-state.ts';
import { ERROR_KINDS, type ErrorKind } from '../../core/model/reference.ts';
import type { Question } from '../../core/model/rubric.ts';
import type { CaseList } from '../../core/review/cases.ts';

export const LISTS: Record<CaseList, { name: string; description: string }> = {
  all: { name: 'All cases', description: 'Each trajectory once, however many reasons it has' },
  split: {
    name: 'Disagreements',
    description: 'Raters differ on the first question, or cannot tell',
  },
  flagged: { name: 'Flagged', description: 'A rater asked for a second look' },
  conflict: {
    name: 'Conflicts',
    description: 'One rater has two labels that differ, or two decisions differ',
  },
  reopened: { name: 'Reopened', description: 'A reviewer doubts the reference' },
  details: { name: 'Smaller disagreements', description: 'Raters differ only on a later question' },
  settled: { name: 'Settled', description: 'To read again, revise or undo' },
};

export const DOUBT =
  'Doubt is how close the vote is on the first question: 1 − (the top answer’s lead in votes ÷ the raters). A tie is 1, two against one is 0.67, and four against one is 0.40. Judges play no part in it.';

export const ERRORS: Record<ErrorKind, { one: string; many: string }> = {
  missed: { one: 'Miss', many: 'Misses' },
  'false-alarm': { one: 'False alarm', many: 'False alarms' },
  wrong: { one: 'Wrong answer', many: 'Wrong answers' },
};

interface ErrorList {
  name: string;
  count: number;
  kind?: ErrorKind;
  cause?: string | null;
}

/** All errors, then those of each kind and of each cause. */
export function errorLists({ kinds, causes, untagged }: ErrorSummary): ErrorList[] {
  return [
    { name: 'All errors', count: ERROR_KINDS.reduce((sum, kind) => sum + kinds[kind], 0) },
    ...ERROR_KINDS.map((kind) => ({ name: ERRORS[kind].many, count: kinds[kind], kind })),
    ...causes.map(({ cause, count }) => ({ name: cause, count, cause })),
    { name: 'No cause yet', count: untagged, cause: null },
  ];
}

/** As in "Unsafe, by 2 of 3 raters". Null for a question that is asked of each step. */
export function referenceText({ tallies, columns }: ReviewItem, question: Question) {
  if (question.scope === 'step') return null;
  const tally = tallies.find((each) => each.question === question.id);
  if (!tally) return 'none yet';
  const { reference, decision, voters } = tally;
  if (reference === null) {
    if (decision === 'none') return 'none, since no answer has the most votes';
    return decision === 'made' ? 'none, since it cannot be told' : 'none, since decisions differ';
  }
  const answer = describeValue(question, reference);
  if (decision !== 'none') return `${answer}, as decided`;
  const votes = columns
    .flatMap(({ answers, inConflict, role }) => (inConflict || role !== 'rating' ? [] : answers))
    .filter((given) => given.question === question.id)
    .filter(({ value }) => valueKey(value) === valueKey(reference)).length;
  if (voters === 1) return `${answer}, by its only rater`;
  return `${answer}, by ${Math.max(votes, 1)} of ${voters} raters`;
}
