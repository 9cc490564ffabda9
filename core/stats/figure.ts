import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { memoize } from '../util/memoize.ts';
import { clamp } from './arrays.ts';
import { isReason, type Maybe } from './reasons.ts';

export interface Interval {
  low: number;
  high: number;
}

export type IntervalMethod =
  'wilson' | 'bootstrap' | 'standard-error' | 'lang-reiczigel' | 'bonett-price' | 'simultaneous';

/** How far one more item could move a figure, and the range that the figure cannot leave. */
export interface Unseen {
  down: number;
  up: number;
  range: readonly [least: number, most: number];
}

/** A statistic with its 95% interval. */
export interface Figure {
  value: number;
  interval: Maybe<Interval>;
  method: IntervalMethod;
  /** Set where the interval relies on a large sample, for `allowForUnseen` to use. */
  unseen?: Unseen;
}

export interface FigureWithError extends Figure {
  standardError: Maybe<number>;
}

export const Z = normalQuantile(0.975, 0, 1);

/** A smaller variance is rounding error. */
export const ZERO_VARIANCE = 1e-14;

export const tCritical = memoize((degreesOfFreedom: number) => tQuantile(0.975, degreesOfFreedom));

interface Spread {
  variance: Maybe<number>;
  /** From `TaskMean.inflation`. */
  inflation: number;
  critical?: number;
  min?: number;
  max?: number;
}

/** The value plus and minus a multiple of its standard error, kept within its possible range. */
export function withStandardError(
  value: number,
  { variance, inflation, critical = Z, min = -Infinity, max = Infinity }: Spread,
): FigureWithError {
  const method = 'standard-error';
  if (isReason(variance)) return { value, method, standardError: variance, interval: variance };
  if (inflation === Infinity) {
    return { value, method, standardError: 'too_few_items', interval: 'too_few_items' };
  }
  if (variance * Math.min(1, inflation) < ZERO_VARIANCE) {
    return { value, method, standardError: 0, interval: 'zero_variance' };
  }
  const standardError = Math.sqrt(variance * inflation);
  const margin = critical * standardError;
  const interval = { low: clamp(value - margin, min, max), high: clamp(value + margin, min, max) };
  return { value, method, standardError, interval };
}

/** Clips an estimated rate, and the ends of its interval, to the range 0 to 1. */
export function clipToShare({ value, interval, method }: Figure): Figure & { clipped: boolean } {
  const ends = isReason(interval) ? [] : [interval.low, interval.high];
  const clipped = [value, ...ends].some((each) => each < 0 || each > 1);
  const inside = { value: clamp(value, 0, 1), method, clipped };
  if (isReason(interval)) return { ...inside, interval };
  const [low, high] = [clamp(interval.low, 0, 1), clamp(interval.high, 0, 1)];
  return { ...inside, interval: low === high ? 'outside_range' : { low, high } };
}
