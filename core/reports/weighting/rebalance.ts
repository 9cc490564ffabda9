import { countOf, sumOf } from '../../stats/arrays.ts';
import { chanceOfImbalance, emptyLevels, hasUnsampledLevels, rake } from '../../stats/balance.ts';
import { memoize } from '../../util/memoize.ts';
import type { Entry } from '../data/population.ts';
import {
  type BalanceCheck,
  byWholeTasks,
  labelledByLevel,
  levelNames,
  levelOf,
  sumByLevel,
} from './level-counts.ts';

/** How often a sound sample is reweighted by chance, which costs little precision. */
const FALSE_ALARMS = 0.02;
/**
 * An imbalance with a p-value this high can still bias a figure by more than its interval allows.
 */
const SUSPICIOUS = 0.2;

/**
 * Each field is tested as one of this many fields, so that no test depends on how many the study
 * has.
 */
const FIELDS = 10;

export interface Rebalanced {
  /** The checks that the weights were fitted to. */
  fitted: BalanceCheck[];
  /**
   * Each labelled item's weight. The weights add up to the number of items that are not
   * `unsampled`.
   */
  weights: number[];
  /** The items of levels that no label stands for, by the name of the level. */
  unsampled: Map<string, Entry[]>;
  /** The labelled items differ from the others in a way that no weights can correct. */
  isBeyondRepair: boolean;
  /**
   * The weights if also fitted to a factor that is only slightly unbalanced. Null if there is no
   * such factor.
   */
  suspected: Pick<Rebalanced, 'fitted' | 'weights'> | null;
}

/**
 * Compares the labelled items with the pool, and corrects the most unbalanced factor until none is
 * left. Levels that were passed over leave the pool. Otherwise the weights are fitted to the pool.
 */
export function rebalance(
  entries: Entry[],
  labelled: Entry[],
  start: number[],
  checks: BalanceCheck[],
  /** This pool's share of the whole study, whose parts share one allowance for false alarms. */
  share = 1,
): Rebalanced {
  const fitted: BalanceCheck[] = [];
  const unsampled = new Map<string, Entry[]>();
  let comparison = compare(entries, labelled, start);
  let weights = start;
  const open = () => checks.filter((check) => !fitted.includes(check) && !check.isPartial);
  const limit =
    (share * FALSE_ALARMS) /
    Math.max(
      1,
      countOf(checks, ({ factor }) => factor.kind !== 'field'),
    );
  for (;;) {
    const found = comparison.mostUneven(open(), weights, limit);
    if (!found) break;
    const { check, counts } = found;
    const empty = new Set(check.isKnown || hasUnsampledLevels(counts) ? emptyLevels(counts) : []);
    if (empty.size === 0) fitted.push(check);
    else {
      const nameOf = (entry: Entry) =>
        empty.has(levelOf(check, entry)) ? levelNames(check)[levelOf(check, entry)] : undefined;
      const byName = Map.groupBy(comparison.pool, nameOf);
      for (const [name, own] of byName) {
        if (name !== undefined) unsampled.set(name, (unsampled.get(name) ?? []).concat(own));
      }
      comparison = compare(byName.get(undefined) ?? [], labelled, start);
    }
    weights = comparison.fit(fitted);
  }
  const fittedTo = (all: BalanceCheck[]) => ({ fitted: all, weights: comparison.fit(all) });
  const main = open().filter(({ factor }) => !['detail', 'field'].includes(factor.kind));
  const suspect = comparison.mostUneven(main, weights, SUSPICIOUS);
  const partial = checks.filter(({ isPartial }) => isPartial);
  return {
    ...fittedTo(fitted),
    unsampled,
    isBeyondRepair: comparison.mostUneven(partial, weights, limit) !== undefined,
    suspected: suspect ? fittedTo([...fitted, suspect.check]) : null,
  };
}

/** The labelled items against one pool. */
function compare(pool: Entry[], labelled: Entry[], start: number[]) {
  const inPool = memoize((check: BalanceCheck) => sumByLevel(check, pool, () => 1));
  return {
    pool,
    /** Weights that match the pool on these factors, and add up to the pool's size. */
    fit(checks: BalanceCheck[]): number[] {
      const margins = checks.map((check) => ({
        levels: labelled.map((entry) => levelOf(check, entry)),
        pool: inPool(check),
      }));
      const weights = rake(start, margins);
      const scale = pool.length / sumOf(weights, (weight) => weight);
      return weights.map((weight) => weight * scale);
    },
    /** The most unbalanced check among those with a p-value under `limit`. */
    mostUneven(checks: BalanceCheck[], weights: number[], limit: number) {
      const tested = checks.flatMap((check) => {
        const scale = check.factor.kind === 'field' ? FIELDS : 1;
        const all = { pool: inPool(check), labelled: labelledByLevel(check, labelled, weights) };
        if (check.isKnown && all.pool.filter((count) => count > 0).length > 1)
          return { check, counts: all, chance: -1 };
        if (scale * chanceOfImbalance(all) >= limit) return [];
        const counts = byWholeTasks(all, check, labelled, pool);
        return { check, counts, chance: scale * chanceOfImbalance(counts) };
      });
      const isDetail = ({ factor }: BalanceCheck) => Number(factor.kind === 'detail');
      return tested
        .filter(({ chance }) => chance < limit)
        .sort((a, b) => isDetail(a.check) - isDetail(b.check) || a.chance - b.chance)[0];
    },
  };
}
