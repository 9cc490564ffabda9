import { addTo, at, clamp, firstAtLeast } from './arrays.ts';
import type { ReasonCode } from './reasons.ts';
import type { OfTask } from './task-mean.ts';

/** Items with a reference and a judge's probability. Columns keep large studies fast. */
export interface Scores {
  items: readonly OfTask[];
  /** 1 for a positive item, else 0. */
  outcomes: Float64Array;
  probabilities: Float64Array;
}

/** The distinct probabilities, rising, and how many items of each class have them. */
export interface Levels {
  probabilities: Float64Array;
  positives: Float64Array;
  negatives: Float64Array;
}

/** Scores, sorted once for every statistic that needs their order. */
export interface Ranked extends Scores {
  levels: Levels;
  /** For each item, the position of its level. */
  levelOf: Float64Array;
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
  const sorted = probabilities.toSorted();
  let distinct = 0;
  for (let index = 0; index < sorted.length; index++) {
    if (index === 0 || sorted[index] !== sorted[index - 1]) sorted[distinct++] = at(sorted, index);
  }
  const levels = {
    probabilities: sorted.subarray(0, distinct),
    positives: new Float64Array(distinct),
    negatives: new Float64Array(distinct),
  };
  const levelOf = new Float64Array(items.length);
  let positives = 0;
  for (let index = 0; index < items.length; index++) {
    const level = firstAtLeast(levels.probabilities, at(probabilities, index));
    addTo(at(outcomes, index) === 1 ? levels.positives : levels.negatives, level, 1);
    positives += at(outcomes, index);
    levelOf[index] = level;
  }
  return { ...scores, levels, levelOf, positives, negatives: items.length - positives };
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
