import { type Figure, type Interval, Z } from './figure.ts';
import { isReason, type Maybe, type ReasonCode } from './reasons.ts';
import type { TaskMean } from './task-mean.ts';

/** From this many items, a count of a few events is close to a Poisson variable. */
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

/** The mean of zeros and ones, with its interval. */
export function proportion(hits: TaskMean, ifEmpty: ReasonCode = 'no_data'): Maybe<Figure> {
  const { mean, count } = hits;
  if (count === 0) return ifEmpty;
  const inflation = hits.shareInflation;
  const interval = wilson(mean, count, inflation);
  if (isReason(interval)) return { value: mean, interval, method: 'wilson' };
  const widened = count >= LARGE ? allowForRare(mean, count / inflation, interval) : interval;
  return { value: mean, interval: allowForHeavy(hits, widened), method: 'wilson' };
}

/**
 * The lower 5% bound on the expected number of events, as a share of the observed one to three, by
 * Wilson and Hilferty's approximation to Poisson's distribution. Any other number of events gives
 * 1.
 */
function leastPartOf(events: number): number {
  if (events === 0 || events > 3.5) return 1;
  return Math.max(0, 1 - 1 / (9 * events) - 1.645 / (3 * Math.sqrt(events))) ** 3;
}

/**
 * With one to three events in many items, Wilson's interval too often excludes a lower true rate.
 * That end is then taken from Poisson's distribution (Brown, Cai and DasGupta, 2001).
 */
function allowForRare(share: number, size: number, { low, high }: Interval): Interval {
  const rarer = Math.min(share, 1 - share);
  const least = rarer * leastPartOf(rarer * size);
  return share < 0.5
    ? { low: Math.min(low, least), high }
    : { low, high: Math.max(high, 1 - least) };
}

/**
 * Like `allowForRare`, for hits or misses that come from a few heavy items, however large their
 * share.
 */
function allowForHeavy({ mean, effectiveCounts }: TaskMean, interval: Interval): Interval {
  if (!effectiveCounts) return interval;
  const [zeros, ones] = effectiveCounts;
  const [misses, hits] = [(1 - mean) * leastPartOf(zeros), mean * leastPartOf(ones)];
  return {
    low: Math.min(interval.low, hits / (hits + 1 - mean)),
    high: Math.max(interval.high, mean / (mean + misses)),
  };
}
