import type { Question } from '../../model/rubric.ts';
import type { Rating } from '../dataset.ts';
import type { Population } from './population.ts';

export type Objection = 'handPicked' | 'notBlind' | 'awaitingStrata' | 'outsideSample';

/** Decides which of a question's labels count. */
export interface Admission {
  isHandPicked(rating: Rating): boolean;
  /** Null for a label that counts. */
  objectionTo(rating: Rating): Objection | null;
}

/** An adjudicator is meant to see the other labels, so only a rating can fail to be blind. */
export function isBlind({ role, shown }: Rating): boolean {
  return role === 'adjudication' || shown.length === 0;
}

/**
 * Counts the best labels that the question has: blind labels from queues that nobody picked by
 * hand. If there are none, it falls back to labels that were not blind, then hand-picked labels,
 * then both.
 */
export function admissionFor(
  { dataset, options, ratings }: Population,
  { id }: Question,
): Admission {
  const picked = new Set<string | null>(
    dataset.queues.filter(({ reason }) => reason === 'hand-picked').map((queue) => queue.id),
  );
  const isHandPicked = ({ queue, role, shown }: Rating) => {
    if (queue !== null) return picked.size > 0 && picked.has(queue);
    const imported = role === 'rating' || shown.length === 0;
    return imported && options.importedSelection === 'hand-picked';
  };
  const admit = (notBlind: boolean, handPicked: boolean): Admission => ({
    isHandPicked,
    objectionTo(rating) {
      if (!(handPicked || options.includeHandPicked) && isHandPicked(rating)) return 'handPicked';
      return notBlind || options.includeNotBlind || isBlind(rating) ? null : 'notBlind';
    },
  });
  const best = admit(false, false);
  const choices = [best, admit(true, false), admit(false, true), admit(true, true)];
  const firstWithAny = (role: Rating['role']) =>
    choices.find(({ objectionTo }) =>
      ratings.some(
        (rating) =>
          rating.question === id &&
          rating.role === role &&
          rating.status === 'answered' &&
          objectionTo(rating) === null,
      ),
    );
  return firstWithAny('rating') ?? firstWithAny('adjudication') ?? best;
}
