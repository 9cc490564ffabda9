import { at, firstAtLeast } from './arrays.ts';
import type { Maybe } from './reasons.ts';
import type { Levels } from './scores.ts';

/** Neighbouring probabilities that share one fitted rate. */
interface Pool {
  from: number;
  to: number;
  positives: number;
  items: number;
}

/** The non-decreasing rates that are closest to the observed ones. */
export function poolAdjacentViolators(levels: Levels): Pool[] {
  const pools: Pool[] = [];
  for (let level = 0; level < levels.probabilities.length; level++) {
    const positives = at(levels.positives, level);
    const items = positives + at(levels.negatives, level);
    if (items === 0) continue;
    const to = at(levels.probabilities, level);
    let last = pools.at(-1);
    if (!last || last.positives * items < positives * last.items) {
      pools.push({ from: to, to, positives, items });
      continue;
    }
    absorb(last, to, positives, items);
    let before = pools.at(-2);
    while (before && before.positives * last.items >= last.positives * before.items) {
      absorb(before, last.to, last.positives, last.items);
      pools.pop();
      last = before;
      before = pools.at(-2);
    }
  }
  return pools;
}

function absorb(pool: Pool, to: number, positives: number, items: number): void {
  pool.to = to;
  pool.positives += positives;
  pool.items += items;
}

/** Interpolates linearly between the fitted rates, and holds the end values beyond them. */
export function fitIsotonic(levels: Levels): Maybe<(probability: number) => number> {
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
