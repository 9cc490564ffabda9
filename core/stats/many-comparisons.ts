import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { clamp, total } from './arrays.ts';
import type { Figure } from './figure.ts';
import { stretched } from './unseen.ts';

/**
 * The chance that any of the intervals misses. It is under 5% by enough to absorb the
 * approximations.
 */
const FALSE_LEADS = 0.04;

/**
 * Holm's adjustment of p-values, which controls the chance of any false finding among the tests.
 */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let least = 0;
  const rising = [...pValues.entries()].sort(([, a], [, b]) => a - b);
  rising.forEach(([index, p], rank) => {
    least = Math.max(least, Math.min(1, p * (pValues.length - rank)));
    adjusted[index] = least;
  });
  return adjusted;
}

/** A difference between two shares that were measured on the same tasks. */
export interface Lead {
  value: number;
  /** How far each task moves the difference. These add up to 0. */
  influences: Float64Array;
  /** How many independent labels the difference is based on. */
  size: number;
  /** The most that one label can move the difference. */
  step: number;
}

/**
 * An interval that holds simultaneously for every pair among `rivals` (Bonferroni), since the pair
 * was chosen for being far apart. One `step` is added as a continuity correction, as in McNemar's
 * test.
 */
export function simultaneousInterval(
  { value, influences, size, step }: Lead,
  rivals: number,
): Figure {
  if (size < 2) return { value, interval: 'too_few_items', method: 'simultaneous' };
  const pairs = (rivals * (rivals - 1)) / 2;
  const critical = tQuantile(1 - FALSE_LEADS / 2 / pairs, size - 1);
  const variance = (total(influences.map((each) => each ** 2)) * size) / (size - 1);
  const margin = Math.max(
    stretched(critical * Math.sqrt(variance), step, critical),
    critical * Math.sqrt(variance) + step,
  );
  const interval = { low: clamp(value - margin, -1, 1), high: clamp(value + margin, -1, 1) };
  return { value, interval, method: 'simultaneous' };
}
