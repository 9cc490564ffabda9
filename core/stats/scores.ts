import { addTo, at, clamp, column, total } from './arrays.ts';
import { risingOrder } from './order.ts';
import type { ReasonCode } from './reasons.ts';
import type { OfTask } from './task-mean.ts';

/** Items with a reference and a judge's probability. Columns keep large studies fast. */
export interface Scores {
  items: readonly OfTask[];
  /** 1 for a positive item, else 0. */
  outcomes: Float64Array;
  probabilities: Float64Array;
}

/** The distinct probabilities, rising, and how many items of each class have them, if any do. */
export interface Levels {
  probabilities: Float64Array;
  logits: Float64Array;
  positives: Float64Array;
  negatives: Float64Array;
}

/** Scores, sorted once for every statistic that needs their order. */
export interface Ranked extends Scores {
  levels: Levels;
  /** For each item, the position of its level. */
  levelOf: Uint32Array;
  positives: number;
  negatives: number;
}

const CLIP = 1e-6;

export function scoresOf<Item extends OfTask>(
  items: readonly Item[],
  isPositive: (item: Item) => boolean,
  probabilityOf: (item: Item) => number,
): Scores {
  const outcomes = new Float64Array(items.length);
  const probabilities = new Float64Array(items.length);
  items.forEach((item, index) => {
    outcomes[index] = isPositive(item) ? 1 : 0;
    probabilities[index] = probabilityOf(item);
  });
  return { items, outcomes, probabilities };
}

export function rankScores(scores: Scores): Ranked {
  const { items, outcomes, probabilities } = scores;
  const order = risingOrder(probabilities);
  const distinct = new Float64Array(items.length);
  const levelOf = new Uint32Array(items.length);
  const [ofPositives, ofNegatives] = [
    new Float64Array(items.length),
    new Float64Array(items.length),
  ];
  let count = 0;
  for (let rank = 0; rank < order.length; rank++) {
    const index = order[rank] ?? 0;
    const probability = at(probabilities, index);
    if (count === 0 || probability !== at(distinct, count - 1)) distinct[count++] = probability;
    levelOf[index] = count - 1;
    addTo(at(outcomes, index) === 1 ? ofPositives : ofNegatives, count - 1, 1);
  }
  const levels = {
    probabilities: distinct.subarray(0, count),
    logits: column(count, (level) => logit(at(distinct, level))),
    positives: ofPositives.subarray(0, count),
    negatives: ofNegatives.subarray(0, count),
  };
  const positives = total(levels.positives);
  return { ...scores, levels, levelOf, positives, negatives: items.length - positives };
}

/** The same levels, without the items of one fold. */
export function levelsOutside(
  { outcomes, levels, levelOf }: Ranked,
  itemFolds: readonly number[],
  fold: number,
): Levels {
  const [positives, negatives] = [levels.positives.slice(), levels.negatives.slice()];
  for (let index = 0; index < outcomes.length; index++) {
    if (itemFolds[index] !== fold) continue;
    addTo(at(outcomes, index) === 1 ? positives : negatives, levelOf[index] ?? 0, -1);
  }
  return { ...levels, positives, negatives };
}

/** Check this before measuring calibration. */
export function whyUnscorable({ probabilities }: Scores): ReasonCode | null {
  if (probabilities.length === 0) return 'no_data';
  return probabilities.every((each) => each >= 0 && each <= 1) ? null : 'invalid_input';
}

export function whyNotBothClasses({ items, positives, negatives }: Ranked): ReasonCode | null {
  if (items.length === 0) return 'no_data';
  return positives === 0 || negatives === 0 ? 'one_class' : null;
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
