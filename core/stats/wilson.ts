import { type Figure, type Interval, Z } from './figure.ts';
import { isReason, type Maybe, type ReasonCode } from './reasons.ts';
import type { TaskMean } from './task-mean.ts';

/** From this many items, a few events are rare enough to be Poisson's. */
const LARGE = 80;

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
  const inflation = hits.shareInflation;
  const interval = wilson(mean, count, inflation);
  const isLarge = count >= LARGE && !isReason(interval);
  return {
    value: mean,
    interval: isLarge ? allowForRare(mean, count / inflation, interval) : interval,
    method: 'wilson',
  };
}

/**
 * With one to three events in many items, Wilson's interval too often rules out that they are rarer
 * still. That end then comes from Poisson's distribution (Brown, Cai and DasGupta, 2001).
 */
function allowForRare(share: number, size: number, { low, high }: Interval): Interval {
  const events = Math.min(share, 1 - share) * size;
  if (events === 0 || events > 3.5) return { low, high };
  // Wilson and Hilferty's form of its lowest 5%.
  const least =
    (events * Math.max(0, 1 - 1 / (9 * events) - 1.645 / (3 * Math.sqrt(events))) ** 3) / size;
  return share < 0.5
    ? { low: Math.min(low, least), high }
    : { low, high: Math.max(high, 1 - least) };
}
