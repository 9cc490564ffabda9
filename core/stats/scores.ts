import { at, clamp, firstAtLeast } from './arrays.ts';
import type { ReasonCode } from './reasons.ts';
import type { OfTask } from './task-mean.ts';

/** An item with a reference and the judge's probability that it is positive. */
export interface Scored extends OfTask {
  positive: boolean;
  probability: number;
}

/** The items that share one probability. */
export interface Level {
  probability: number;
  positives: number;
  negatives: number;
}

/** Scored items, sorted once for every statistic that needs their order. */
export interface Ranked {
  items: readonly Scored[];
  /** By rising probability. */
  levels: Level[];
  /** For each item, the position of its level. */
  levelOf: Int32Array;
  positives: number;
  negatives: number;
}

const CLIP = 1e-6;

export function rankScores(items: readonly Scored[]): Ranked {
  const sorted = new Float64Array(items.map(({ probability }) => probability)).sort();
  const distinct = sorted.filter((each, index) => index === 0 || each !== at(sorted, index - 1));
  const levels = Array.from(distinct, (probability) => ({
    probability,
    positives: 0,
    negatives: 0,
  }));
  const levelOf = new Int32Array(items.length);
  let positives = 0;
  items.forEach(({ positive, probability }, index) => {
    const position = firstAtLeast(distinct, probability);
    const level = levels[position];
    if (level) level[positive ? 'positives' : 'negatives']++;
    if (positive) positives++;
    levelOf[index] = position;
  });
  return { items, levels, levelOf, positives, negatives: items.length - positives };
}

/** Check this before measuring calibration. */
export function whyUnscorable(items: readonly Scored[]): ReasonCode | null {
  if (items.length === 0) return 'no_data';
  const valid = items.every(({ probability }) => probability >= 0 && probability <= 1);
  return valid ? null : 'invalid_input';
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
