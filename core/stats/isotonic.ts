import { at, firstAtLeast } from './arrays.ts';
import { isReason, type Maybe } from './reasons.ts';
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

/** The fitted rate at each knot. Knots rise. */
interface Knots {
  knots: number[];
  rates: number[];
}

export function isotonicKnots(levels: Levels): Maybe<Knots> {
  const pools = poolAdjacentViolators(levels);
  if (pools.every(({ positives }) => positives === 0)) return 'one_class';
  if (pools.every(({ positives, items }) => positives === items)) return 'one_class';
  return {
    knots: pools.flatMap(({ from, to }) => [from, to]),
    rates: pools.flatMap(({ positives, items }) => [positives / items, positives / items]),
  };
}

export function fitIsotonic(levels: Levels): Maybe<(probability: number) => number> {
  const fitted = isotonicKnots(levels);
  return isReason(fitted) ? fitted : interpolate(fitted);
}

/** Straight lines between the knots, and the end values beyond them. */
export function interpolate(fitted: Knots): (probability: number) => number {
  const [knots, rates] = [Float64Array.from(fitted.knots), Float64Array.from(fitted.rates)];
  return (probability) => {
    const next = firstAtLeast(knots, probability);
    if (next === 0) return at(rates, 0);
    if (next === knots.length) return at(rates, next - 1);
    const back = (at(knots, next) - probability) / (at(knots, next) - at(knots, next - 1));
    return at(rates, next) - back * (at(rates, next) - at(rates, next - 1));
  };
}
