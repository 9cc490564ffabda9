import { clamp, sumOf } from './arrays.ts';
import { ZERO_VARIANCE } from './figure.ts';
import { effectiveCount } from './inclusion.ts';
import type { Lead } from './many-comparisons.ts';

export interface Attempt {
  /** A judge's chance that it is good. Any constant will do where there is no judge. */
  prediction: number;
  /** Null outside the labelled sample. */
  label: { good: number; weight: number } | null;
}

/** One run's attempts at each of the cases that two runs share, in the same order for both. */
type Cases = readonly (readonly Attempt[])[];

/**
 * The first run's share of good attempts minus the second's, with every case weighing the same.
 * Each share is the judge's mean, corrected by its errors on that run's own labels (PPI++).
 */
export function caseDifference(first: Cases, second: Cases): Lead & { shares: [number, number] } {
  const [a, b] = [correctedShare(first), correctedShare(second)];
  return {
    value: a.share - b.share,
    shares: [clamp(a.share, 0, 1), clamp(b.share, 0, 1)],
    influences: a.influences.map((own, index) => own - (b.influences[index] ?? 0)),
    size: Math.min(a.size, b.size),
    step: Math.max(a.step, b.step),
  };
}

function correctedShare(cases: Cases) {
  const labelled = cases.flatMap((attempts, index) =>
    attempts.flatMap(({ prediction, label }) =>
      label ? { index, prediction, good: label.good, weight: label.weight / attempts.length } : [],
    ),
  );
  const whole = sumOf(labelled, ({ weight }) => weight);
  const meanOf = (value: (item: (typeof labelled)[number]) => number) =>
    sumOf(labelled, (item) => item.weight * value(item)) / whole;
  const [good, predicted] = [meanOf((each) => each.good), meanOf((each) => each.prediction)];
  const spread = meanOf(({ prediction }) => (prediction - predicted) ** 2);
  const together = meanOf((each) => (each.good - good) * (each.prediction - predicted));
  const lambda = spread > ZERO_VARIANCE ? clamp(together / spread, 0, 1) : 0;

  const predictions = cases.map(
    (attempts) => sumOf(attempts, ({ prediction }) => prediction) / attempts.length,
  );
  const overall = sumOf(predictions, (each) => each) / cases.length;
  const influences = predictions.map((each) => (lambda * (each - overall)) / cases.length);
  const weights = cases.map(() => 0);
  for (const { index, weight, ...item } of labelled) {
    const error = item.good - good - lambda * (item.prediction - predicted);
    influences[index] = (influences[index] ?? 0) + (weight * error) / whole;
    weights[index] = (weights[index] ?? 0) + weight;
  }
  return {
    share: good + lambda * (overall - predicted),
    influences,
    size: effectiveCount(weights),
    step: labelled.reduce((most, { weight }) => Math.max(most, weight / whole), 0),
  };
}
