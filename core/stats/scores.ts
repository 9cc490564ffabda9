import { addTo, at, clamp, column, total } from './arrays.ts';
import { totalWeightOf, weightOf } from './inclusion.ts';
import { risingOrder } from './order.ts';
import type { ReasonCode } from './reasons.ts';
import type { OfTask } from './task-mean.ts';
import { unseenWeight } from './unseen.ts';

/**
 * Items with a reference and a judge's probability, stored by column to keep large studies fast.
 */
export interface Scores {
  items: readonly OfTask[];
  /** 1 for a positive item, else 0. */
  outcomes: Float64Array;
  probabilities: Float64Array;
  /** Scaled to a mean of 1, so that the weights add up to the number of items. */
  weights: Float64Array;
}

/** The distinct probabilities in ascending order, and the weight of each class at each of them. */
export interface Levels {
  probabilities: Float64Array;
  logits: Float64Array;
  /** The function that made `logits`, which a fit also applies to other probabilities. */
  logitOf(probability: number): number;
  positives: Float64Array;
  negatives: Float64Array;
}

/** Scores, sorted once for every statistic that needs their order. */
export interface Ranked extends Scores {
  levels: Levels;
  /** For each item, the position of its level. */
  levelOf: Uint32Array;
  /** The weight of each class. */
  positives: number;
  negatives: number;
  /** The levels and classes counted in items, without weights. */
  counts: Pick<Levels, 'positives' | 'negatives'> & { ofPositives: number; ofNegatives: number };
}

const CLIP = 1e-6;

export function scoresOf<Item extends OfTask>(
  items: readonly Item[],
  isPositive: (item: Item) => boolean,
  probabilityOf: (item: Item) => number,
): Scores {
  const outcomes = new Float64Array(items.length);
  const probabilities = new Float64Array(items.length);
  const weights = new Float64Array(items.length);
  const scale = items.length / totalWeightOf(items);
  items.forEach((item, index) => {
    weights[index] = weightOf(item) * scale;
    outcomes[index] = isPositive(item) ? 1 : 0;
    probabilities[index] = probabilityOf(item);
  });
  return { items, outcomes, probabilities, weights };
}

/** For scores on a range other than 0 to 1, pass a `logitOf` that suits that range. */
export function rankScores(scores: Scores, logitOf = logit): Ranked {
  const { items, outcomes, probabilities, weights } = scores;
  const order = risingOrder(probabilities);
  const distinct = new Float64Array(items.length);
  const levelOf = new Uint32Array(items.length);
  let count = 0;
  for (let rank = 0; rank < order.length; rank++) {
    const index = order[rank] ?? 0;
    const probability = at(probabilities, index);
    if (count === 0 || probability !== at(distinct, count - 1)) distinct[count++] = probability;
    levelOf[index] = count - 1;
  }
  const byWeight = sumByLevel(outcomes, levelOf, count, weights);
  const byCount = items[0]?.inclusion
    ? sumByLevel(outcomes, levelOf, count, new Float64Array(items.length).fill(1))
    : byWeight;
  const ofPositives = total(outcomes);
  return {
    ...scores,
    levels: {
      probabilities: distinct.subarray(0, count),
      logits: column(count, (level) => logitOf(at(distinct, level))),
      logitOf,
      ...byWeight,
    },
    levelOf,
    positives: total(byWeight.positives),
    negatives: total(byWeight.negatives),
    counts: { ...byCount, ofPositives, ofNegatives: items.length - ofPositives },
  };
}

function sumByLevel(
  outcomes: Float64Array,
  levelOf: Uint32Array,
  levels: number,
  amounts: Float64Array,
) {
  const [positives, negatives] = [new Float64Array(levels), new Float64Array(levels)];
  for (let index = 0; index < outcomes.length; index++) {
    addTo(
      at(outcomes, index) === 1 ? positives : negatives,
      levelOf[index] ?? 0,
      at(amounts, index),
    );
  }
  return { positives, negatives };
}

/** The same levels, without the items of one fold. */
export function levelsOutside(
  { outcomes, weights, levels, levelOf }: Ranked,
  itemFolds: readonly number[],
  fold: number,
): Levels {
  const kept = weights.slice();
  for (let index = 0; index < kept.length; index++) if (itemFolds[index] === fold) kept[index] = 0;
  return { ...levels, ...sumByLevel(outcomes, levelOf, levels.probabilities.length, kept) };
}

/** Why calibration cannot be measured on these scores, or null if it can. */
export function whyUnscorable({ probabilities }: Scores): ReasonCode | null {
  if (probabilities.length === 0) return 'no_data';
  return probabilities.every((each) => each >= 0 && each <= 1) ? null : 'invalid_input';
}

export function whyNotBothClasses({ items, positives, negatives }: Ranked): ReasonCode | null {
  if (items.length === 0) return 'no_data';
  return positives === 0 || negatives === 0 ? 'one_class' : null;
}

/** The share of the smaller class's weight that one more task could have. */
export function shareOfOneMore({ items, positives, negatives }: Ranked): number {
  const heaviest = (unseenWeight(items) * items.length) / totalWeightOf(items);
  return heaviest / (Math.min(positives, negatives) + heaviest);
}

/** Keeps logarithms finite. */
export function clip(probability: number): number {
  return clamp(probability, CLIP, 1 - CLIP);
}

export function logit(probability: number): number {
  const clipped = clip(probability);
  return Math.log(clipped / (1 - clipped));
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
