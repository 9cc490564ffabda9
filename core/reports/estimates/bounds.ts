import { mapEstimates, member } from './estimate-tree.ts';
import type { Estimate } from './types.ts';

/** The same figures, computed again with the missing answers filled in each extreme way. */
export interface Scenarios<Figures> {
  /**
   * Scenarios that also widen the interval, because the figure is about the missing answers too.
   */
  inInterval?: Figures[];
  /** Scenarios that only give bounds, because the figure is about the answers that were given. */
  boundsOnly?: Partial<Figures>[];
}

const VALUES = ['value', 'least', 'most'];
const ENDS = [...VALUES, 'low', 'high'];

function spanOf(estimates: unknown[], keys: string[]): [least: number, most: number] {
  const numbers = estimates
    .flatMap((estimate) => keys.map((key) => member(estimate, key)))
    .filter((each) => typeof each === 'number');
  return [Math.min(...numbers), Math.max(...numbers)];
}

const withOwnBounds = (estimate: unknown) => [estimate, member(estimate, 'bounds')];

function widened(estimate: Estimate, others: unknown[]): Estimate {
  if (estimate.value === null || estimate.low === null) return estimate;
  const [low, high] = spanOf([estimate, ...others], ENDS);
  return { ...estimate, low, high };
}

/** Adds bounds to every estimate among the figures. With no scenario, nothing is missing. */
export function withBounds<Figures>(
  figures: Figures,
  { inInterval = [], boundsOnly = [] }: Scenarios<Figures>,
): Figures {
  if (inInterval.length + boundsOnly.length === 0) return figures;
  return mapEstimates(figures, [...inInterval, ...boundsOnly], (estimate, others) => {
    const wider = widened(estimate, others.slice(0, inInterval.length));
    // A figure that is undefined in some scenario has no reliable bounds.
    if (wider.value === null || others.includes(undefined)) return wider;
    const all = [estimate, ...others].flatMap(withOwnBounds);
    const [[least, most], [low, high]] = [spanOf(all, VALUES), spanOf(all, ENDS)];
    return { ...wider, bounds: { least, most, ...(wider.low !== null && { low, high }) } };
  });
}

/** Widens each interval to cover the same figure's interval in `other`. */
export function widenedTo<Figures>(figures: Figures, other: Figures): Figures {
  return mapEstimates(figures, [other], (estimate, others) => {
    const wider = widened(estimate, others);
    if (wider.value === null || wider.bounds?.low === undefined) return wider;
    const [low, high] = spanOf([wider.bounds, ...others.flatMap(withOwnBounds)], ENDS);
    return { ...wider, bounds: { ...wider.bounds, low, high } };
  });
}

/** One minus a share, with its interval and its bounds. */
export function complement(estimate: Estimate): Estimate {
  if (estimate.value === null) return estimate;
  const endsOf = ({ low, high }: { low?: number | null; high?: number | null }) =>
    typeof low === 'number' && typeof high === 'number' ? { low: 1 - high, high: 1 - low } : {};
  const { value, bounds } = estimate;
  const flipped = bounds && { least: 1 - bounds.most, most: 1 - bounds.least, ...endsOf(bounds) };
  return Object.assign(
    { ...estimate, value: 1 - value },
    endsOf(estimate),
    flipped && { bounds: flipped },
  );
}
