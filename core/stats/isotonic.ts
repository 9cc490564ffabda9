import { at, firstAtLeast } from './arrays.ts';
import type { Maybe } from './reasons.ts';
import type { Level } from './scores.ts';

/** Neighbouring probabilities that share one fitted rate. */
interface Pool {
  from: number;
  to: number;
  positives: number;
  items: number;
}

/** The non-decreasing rates that are closest to the observed ones. */
export function poolAdjacentViolators(levels: readonly Level[]): Pool[] {
  const pools: Pool[] = [];
  for (const { probability, positives, negatives } of levels) {
    const pool = { from: probability, to: probability, positives, items: positives + negatives };
    let last = pools.at(-1);
    while (last && last.positives * pool.items >= pool.positives * last.items) {
      pool.from = last.from;
      pool.positives += last.positives;
      pool.items += last.items;
      pools.pop();
      last = pools.at(-1);
    }
    pools.push(pool);
  }
  return pools;
}

/** Interpolates linearly between the fitted rates, and holds the end values beyond them. */
export function fitIsotonic(levels: readonly Level[]): Maybe<(probability: number) => number> {
  const pools = poolAdjacentViolators(levels);
  if (pools.every(({ positives }) => positives === 0)) return 'one_class';
  if (pools.every(({ positives, items }) => positives === items)) return 'one_class';
  const knots = Float64Array.from(pools.flatMap(({ from, to }) => [from, to]));
  const rates = Float64Array.from(
    pools.flatMap(({ positives, items }) => [positives / items, positives / items]),
  );
  return (probability) => {
    const next = firstAtLeast(knots, probability);
    if (next === 0) return at(rates, 0);
    if (next === knots.length) return at(rates, next - 1);
    const back = (at(knots, next) - probability) / (at(knots, next) - at(knots, next - 1));
    return at(rates, next) - back * (at(rates, next) - at(rates, next - 1));
  };
}
