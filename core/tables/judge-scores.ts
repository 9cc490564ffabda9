import { type Asked, complementOf } from './read-answer.ts';
import type { RawRating } from './read-ratings.ts';
import { isMissing, quote, shareIn } from './spelling.ts';

const THRESHOLD = 0.5;
/** How many scorers write a failure. */
const FAILURE_CODE = -1;

export type Scores =
  /** Each rating that held a score, as the label and probability that it stands for. */
  | { status: 'read'; message: string; labelled: Map<RawRating, RawRating> }
  | { status: 'refused'; message: string };

/**
 * Reads one judge's labels for one question as scores, if that is what they are. Taken cell by
 * cell, the 0s and 1s would pass for answers and all the rest for failures.
 */
export function readScores(ratings: RawRating[], { question, read }: Asked): Scores | undefined {
  const judge = ratings[0]?.rater ?? '';
  const isAnswer = ({ label }: RawRating) => {
    const reading = read(label);
    return reading.status === 'answered' && reading.value !== null;
  };
  const isStray = ({ label }: RawRating) => read(label).status === 'unreadable';
  if (!ratings.some(isStray)) return undefined;
  const given = ratings.filter(({ label }) => !isMissing(label));
  const scored = given.flatMap((rating) => {
    const score = shareIn(rating.label);
    return score === undefined || score === FAILURE_CODE ? [] : { rating, score };
  });
  if (scored.length <= given.length / 2) return undefined;
  const inRange = scored.filter(({ score }) => score >= 0 && score <= 1);
  const outside = scored.flatMap(({ score }) => (score < 0 || score > 1 ? score : []));
  const refused = (why: string): Scores => ({
    status: 'refused',
    message: `${quote(judge)} gives scores, ${why}`,
  });

  const isOtherScale =
    outside.length > scored.length / 2 ||
    (new Set(outside).size > 1 && outside.length > scored.length / 50);
  if (isOtherScale) {
    return question.type === 'binary'
      ? refused('and they do not run from 0 to 1: turn them into labels or probabilities')
      : undefined;
  }
  if (!inRange.some(({ rating, score }) => score % 1 !== 0 && isStray(rating))) return undefined;
  if (question.type !== 'binary') {
    return refused('which need a question with two answers and a positive class (--positive)');
  }
  if (given.some((rating) => shareIn(rating.label) === undefined && isAnswer(rating))) {
    return refused('mixed with labels: move the scores to a probability column');
  }

  // `--positive 0` says that 1, and so a high score, means the other answer.
  const one = read('1');
  const high = one.status === 'answered' ? String(one.value) : '';
  const labelled = new Map(
    inRange.map(({ rating, score }) => {
      const probability = String(high === question.positive ? score : complementOf(score));
      const label = score >= THRESHOLD ? '1' : '0';
      return [rating, { ...rating, label, details: { probability, ...rating.details } }];
    }),
  );
  const message = `${quote(judge)} gives scores, not labels. They were read as probabilities of ${quote(high)}, and as that answer from ${THRESHOLD} up. For another threshold or direction, give it a label and a probability column.`;
  return { status: 'read', message, labelled };
}
