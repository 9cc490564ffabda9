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
    const to = at(levels.probabilities, level);
    let from = to;
    let positives = at(levels.positives, level);
    let items = positives + at(levels.negatives, level);
    if (items === 0) continue;
    let last = pools.at(-1);
    while (last && last.positives * items >= positives * last.items) {
      from = last.from;
      positives += last.positives;
      items += last.items;
      pools.pop();
      last = pools.at(-1);
    }
    pools.push({ from, to, positives, items });
  }
  return pools;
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
