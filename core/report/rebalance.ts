import { addTo, sumOf, total } from '../stats/arrays.ts';
import {
  chanceOfImbalance,
  emptyLevels,
  hasUnsampledLevels,
  type LevelCounts,
  rake,
} from '../stats/balance.ts';
import type { Factor } from './factors.ts';
import type { Entry } from './population.ts';

/** A sound sample is reweighted this often by chance, which costs it little. */
const FALSE_ALARMS = 0.02;

/** A factor, and the items that it may be compared on. */
export interface Check {
  factor: Factor;
  /** It leaves out these runs, of which its judge has seen too little. */
  skipsRuns?: ReadonlySet<string | null>;
  /** The way that the sample was drawn shows it to be uneven, so no test is needed. */
  isKnown?: boolean;
}

export interface Rebalanced {
  /** The factors that the weights were fitted to. */
  fitted: Factor[];
  /** For each labelled item. They add up to the items that were not left `unsampled`. */
  weights: number[];
  /** The items of levels that no label stands for, by the name of the level. */
  unsampled: Map<string, Entry[]>;
}

function levelOf({ factor, skipsRuns }: Check, { position, run }: Entry): number {
  return skipsRuns?.size && skipsRuns.has(run) ? -1 : (factor.levels[position] ?? -1);
}

/**
 * Compares the labelled items with the pool, and deals with the most uneven factor until none is
 * left. Levels that were passed over leave the pool. Otherwise the weights are fitted to it.
 */
export function rebalance(
  entries: Entry[],
  labelled: Entry[],
  start: number[],
  checks: Check[],
): Rebalanced {
  const fitted: Check[] = [];
  const unsampled = new Map<string, Entry[]>();
  let [pool, weights] = [entries, start];
  let poolCounts = new Map<Check, Float64Array>();
  const inPool = (check: Check) => {
    const counts = poolCounts.get(check) ?? sumByLevel(check, pool, () => 1);
    poolCounts.set(check, counts);
    return counts;
  };
  const countsOf = (check: Check): LevelCounts => {
    const sums = sumByLevel(check, labelled, (index) => weights[index] ?? 0);
    const squares = total(sumByLevel(check, labelled, (index) => (weights[index] ?? 0) ** 2));
    // Scaled to add up to Kish's effective sample size.
    const scale = total(sums) / (squares || 1);
    return { pool: inPool(check), labelled: sums.map((sum) => sum * scale) };
  };

  for (;;) {
    const open = checks.filter((check) => !fitted.includes(check));
    const check = mostUneven(open, labelled, countsOf, FALSE_ALARMS / checks.length);
    if (!check) break;
    const counts = countsOf(check);
    const empty = new Set(check.isKnown || hasUnsampledLevels(counts) ? emptyLevels(counts) : []);
    if (empty.size === 0) fitted.push(check);
    else {
      const nameOf = (entry: Entry) =>
        empty.has(levelOf(check, entry)) ? check.factor.names[levelOf(check, entry)] : undefined;
      const byName = Map.groupBy(pool, nameOf);
      for (const [name, own] of byName) {
        if (name !== undefined) unsampled.set(name, (unsampled.get(name) ?? []).concat(own));
      }
      pool = byName.get(undefined) ?? [];
      poolCounts = new Map();
    }
    const margins = fitted.map((each) => ({
      levels: labelled.map((entry) => levelOf(each, entry)),
      pool: inPool(each),
    }));
    weights = rake(start, margins);
  }
  const scale = pool.length / sumOf(weights, (weight) => weight);
  return {
    fitted: fitted.map(({ factor }) => factor),
    weights: weights.map((weight) => weight * scale),
    unsampled,
  };
}

function sumByLevel(check: Check, entries: Entry[], amount: (index: number) => number) {
  const sums = new Float64Array(check.factor.names.length);
  entries.forEach((entry, index) => {
    const level = levelOf(check, entry);
    if (level >= 0) addTo(sums, level, amount(index));
  });
  return sums;
}

/** Where whole tasks were labelled, attempts that share a task and a verdict count as one. */
function alikeAttempts(check: Check, labelled: Entry[]): number {
  if (check.factor.kind === 'run' || check.factor.kind === 'import') return 1;
  const levels = check.factor.names.length + 1;
  const groups = Map.groupBy(labelled, (entry) => entry.task * levels + levelOf(check, entry) + 1);
  return sumOf(groups.values(), ({ length }) => length ** 2) / labelled.length;
}

function mostUneven(
  checks: Check[],
  labelled: Entry[],
  countsOf: (check: Check) => LevelCounts,
  limit: number,
) {
  const chanceOf = (check: Check) => {
    const counts = countsOf(check);
    if (check.isKnown && counts.pool.filter((count) => count > 0).length > 1) return -1;
    if (chanceOfImbalance(counts) >= limit) return 1;
    const together = alikeAttempts(check, labelled);
    const shrunk = (each: Float64Array) => each.map((count) => count / together);
    return chanceOfImbalance({ pool: shrunk(counts.pool), labelled: shrunk(counts.labelled) });
  };
  const uneven = checks
    .map((check) => ({
      check,
      chance: chanceOf(check),
      late: Number(check.factor.kind === 'detail'),
    }))
    .filter(({ chance }) => chance < limit)
    .sort((a, b) => a.late - b.late || a.chance - b.chance);
  return uneven[0]?.check;
}
