import type { ReasonCode } from '../stats/reasons.ts';
import { missing } from './to-estimate.ts';
import type { Estimate } from './types.ts';

/** The same figures, worked out again with the missing answers filled in each extreme way. */
export interface Scenarios<Figures> {
  /** These widen the interval too: the missing answers belong to what the figure is about. */
  inInterval?: Figures[];
  /** These only give bounds: the figure is about the answers that were given. */
  beside?: Partial<Figures>[];
}

/** An element of a list is found again in another scenario by the first of these that it has. */
const IDENTITIES = ['option', 'rater', 'scale', 'title', 'upper', 'name'];

/** What an estimate may carry beside its numbers, and keeps when they are withheld. */
const KEPT = ['count', 'total', 'tooFewItems'];

function isEstimate(part: object): part is Estimate {
  return 'value' in part && ('low' in part || 'reason' in part);
}

function member(holder: unknown, key: string): unknown {
  return typeof holder === 'object' && holder !== null ? Reflect.get(holder, key) : undefined;
}

/** Rebuilds a part of the report with each estimate changed, beside its namesakes in `others`. */
function mapEstimates(
  part: unknown,
  others: unknown[],
  change: (estimate: Estimate, others: unknown[]) => Estimate,
): unknown {
  if (typeof part !== 'object' || part === null) return part;
  if (isEstimate(part)) return change(part, others);
  if (!Array.isArray(part)) {
    const inOthers = (key: string) => others.map((other) => member(other, key));
    const entries = Object.entries(part);
    return Object.fromEntries(
      entries.map(([key, child]) => [key, mapEstimates(child, inOthers(key), change)]),
    );
  }
  return part.map((child: unknown) => {
    const key = IDENTITIES.find((each) => member(child, each) !== undefined) ?? '';
    const isSame = (other: unknown) => key !== '' && member(other, key) === member(child, key);
    const namesakes = others.map((list) => (Array.isArray(list) ? list.find(isSame) : undefined));
    return mapEstimates(child, namesakes, change);
  });
}

function spanOf(estimates: unknown[], keys: string[]): [least: number, most: number] {
  const numbers = estimates
    .flatMap((estimate) => keys.map((key) => member(estimate, key)))
    .filter((each) => typeof each === 'number');
  return [Math.min(...numbers), Math.max(...numbers)];
}

/** Gives every estimate among the figures its bounds. With no scenario, nothing is missing. */
export function withBounds<Figures>(
  figures: Figures,
  { inInterval = [], beside = [] }: Scenarios<Figures>,
): Figures {
  if (inInterval.length + beside.length === 0) return figures;
  const ENDS = ['value', 'low', 'high'];
  return mapEstimates(figures, [...inInterval, ...beside], (estimate, others) => {
    if (estimate.value === null) return estimate;
    const [least, most] = spanOf([estimate, ...others], ['value']);
    const [lowest, highest] = spanOf([estimate, ...others], ENDS);
    const [low, high] = spanOf([estimate, ...others.slice(0, inInterval.length)], ENDS);
    const widened = estimate.low === null ? estimate : { ...estimate, low, high };
    // A figure that some scenario leaves out has no bounds that can be relied on.
    if (others.includes(undefined)) return widened;
    const ends = estimate.low !== null && { low: lowest, high: highest };
    return { ...widened, bounds: { least, most, ...ends } };
  }) as Figures;
}

/** Replaces every estimate among the figures by the reason why it cannot be given. Counts stay. */
export function withheld<Figures>(figures: Figures, code: ReasonCode): Figures {
  return mapEstimates(figures, [], (estimate) => {
    if (estimate.value === null) return estimate;
    const counts = Object.entries(estimate).filter(([key]) => KEPT.includes(key));
    return { ...Object.fromEntries(counts), ...missing(code) };
  }) as Figures;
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
