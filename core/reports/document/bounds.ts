import type { Estimate, MissingBounds } from '../estimates/types.ts';
import { type Format, interval, number, withInterval } from './numbers.ts';

/** Missing answers that could move a figure by less than this change no conclusion. */
const MATERIAL = 0.02;

/** The figure's bounds, if they reach outside its interval or make up half of its width. */
export function materialBounds(estimate: Estimate): MissingBounds | null {
  if (estimate.value === null || !estimate.bounds) return null;
  const { bounds, low, high } = estimate;
  const { least, most } = bounds;
  if (most - least < MATERIAL) return null;
  const isMinor = low !== null && low <= least && most <= high && most - least < (high - low) / 2;
  return isMinor ? null : bounds;
}

/** The bounds as "0.54–0.97", or null if they do not matter. */
export function boundsText(estimate: Estimate, format: Format): string | null {
  const bounds = materialBounds(estimate);
  return bounds && interval(bounds.least, bounds.most, format);
}

/** For a headline: "54% to 97%" where missing answers matter, and otherwise the value. */
export function valueOrBounds(estimate: Estimate, format: Format = 'wholePercent'): string {
  const bounds = materialBounds(estimate);
  if (bounds) return `${number(bounds.least, format)} to ${number(bounds.most, format)}`;
  return estimate.value === null ? 'undefined' : number(estimate.value, format);
}

/** Like `valueOrBounds`, followed by the interval. */
export function intervalOrBounds(estimate: Estimate, format: Format = 'wholePercent'): string {
  if (!materialBounds(estimate)) return withInterval(estimate, format);
  const ends =
    estimate.value !== null &&
    estimate.low !== null &&
    interval(estimate.low, estimate.high, format);
  return valueOrBounds(estimate, format) + (ends ? ` (interval ${ends})` : '');
}
