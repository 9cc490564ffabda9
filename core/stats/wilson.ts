import { type Figure, type Interval, Z } from './figure.ts';
import type { Maybe, ReasonCode } from './reasons.ts';
import type { TaskMean } from './task-mean.ts';

/** Wilson's score interval, with no continuity correction, on `total / inflation` items. */
export function wilson(share: number, total: number, inflation: number): Maybe<Interval> {
  if (total === 0) return 'no_data';
  if (inflation === Infinity) return 'too_few_items';
  const size = total / inflation;
  const centre = share * size + Z ** 2 / 2;
  const margin = Z * Math.sqrt(size * share * (1 - share) + Z ** 2 / 4);
  return {
    low: share === 0 ? 0 : (centre - margin) / (size + Z ** 2),
    high: share === 1 ? 1 : (centre + margin) / (size + Z ** 2),
  };
}

/** The mean of zeros and ones. */
export function proportion(hits: TaskMean, ifEmpty: ReasonCode = 'no_data'): Maybe<Figure> {
  const { mean, count } = hits;
  if (count === 0) return ifEmpty;
  return { value: mean, interval: wilson(mean, count, hits.shareInflation), method: 'wilson' };
}
