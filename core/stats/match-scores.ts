import { addTo, at } from './arrays.ts';
import { type Replicated, resample, type Statistic } from './bootstrap.ts';
import type { Draws } from './draws.ts';
import { ZERO_VARIANCE } from './figure.ts';
import { heaviestOf, weightOf } from './inclusion.ts';
import { attemptsAlike, type OfTask } from './task-mean.ts';
import { chanceCorrected, pairsOfCategories, whyNoCoefficient } from './votes.ts';

export type MatchScore = 'accuracy' | 'recall' | 'specificity' | 'kappa' | 'mcc';

/** Records that an answer was given `times` times against a target. */
export type Match = (target: number, answer: number, times: number) => void;

/** Positions in the sums. With two categories, `OTHER_MATCHES` are the true negatives. */
const [TOTAL, TRUE_POSITIVES, OTHER_MATCHES, TARGETS] = [0, 1, 2, 3];

/**
 * Bootstraps scores of answers against targets. It serves MCC, paired differences, and items that
 * hold several answers. `positive` is null unless there are two categories.
 */
export function resampleMatches<Item extends OfTask>(
  items: readonly Item[],
  matchesOf: (item: Item, match: Match) => void,
  { categories, positive }: { categories: number; positive: number | null },
  draws: Draws,
): (score: MatchScore) => Replicated {
  const answers = TARGETS + categories;
  let current: Float64Array = new Float64Array(0);
  let weight = 1;
  let isSeen = true;
  /** For each answer, the largest weight that one item has added to it. */
  const heaviest = new Float64Array(categories);
  const match: Match = (target, answer, given) => {
    const times = given * weight;
    if (isSeen) heaviest[answer] = Math.max(at(heaviest, answer), times);
    addTo(current, TOTAL, times);
    addTo(current, TARGETS + target, times);
    addTo(current, answers + answer, times);
    if (target === answer)
      addTo(current, target === positive ? TRUE_POSITIVES : OTHER_MATCHES, times);
  };
  const add = (item: Item, sums: Float64Array) => {
    current = sums;
    weight = weightOf(item);
    matchesOf(item, match);
  };
  const attempts = attemptsAlike(items);
  const unseen = pairsOfCategories(categories).map(([target, answer]) => (sums: Float64Array) => {
    current = sums;
    isSeen = false;
    weight = (at(heaviest, answer) || heaviestOf(items)) * attempts;
    match(target, answer, 1);
  });
  const replicate = resample(items, { width: answers + categories, add, unseen }, draws);

  /** The chance that a draw from one margin equals a draw from another. */
  const chance = (sums: Float64Array, first: number, second: number) => {
    let sum = 0;
    for (let k = 0; k < categories; k++) sum += at(sums, first + k) * at(sums, second + k);
    return sum / at(sums, TOTAL) ** 2;
  };
  const accuracy = (sums: Float64Array) =>
    (at(sums, TRUE_POSITIVES) + at(sums, OTHER_MATCHES)) / at(sums, TOTAL);
  const scores: Record<MatchScore, Statistic> = {
    accuracy,
    recall(sums) {
      if (positive === null) return 'not_binary';
      const positives = at(sums, TARGETS + positive);
      return positives === 0 ? 'no_positives' : at(sums, TRUE_POSITIVES) / positives;
    },
    specificity(sums) {
      if (positive === null) return 'not_binary';
      const negatives = at(sums, TARGETS + 1 - positive);
      return negatives === 0 ? 'no_negatives' : at(sums, OTHER_MATCHES) / negatives;
    },
    kappa(sums) {
      const expected = chance(sums, TARGETS, answers);
      const reason = whyNoCoefficient(items.length, 1 - expected < ZERO_VARIANCE ? 1 : 2);
      return reason ?? chanceCorrected(accuracy(sums), expected);
    },
    /** Gorodkin's form, which is Matthews' own for two categories. */
    mcc(sums) {
      const spread = (1 - chance(sums, TARGETS, TARGETS)) * (1 - chance(sums, answers, answers));
      if (spread < ZERO_VARIANCE) return 'empty_margin';
      return (accuracy(sums) - chance(sums, TARGETS, answers)) / Math.sqrt(spread);
    },
  };
  return (score) =>
    replicate(
      (sums) => (at(sums, TOTAL) === 0 ? 'no_data' : scores[score](sums)),
      [score === 'kappa' || score === 'mcc' ? -1 : 0, 1],
    );
}
