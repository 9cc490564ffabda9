import { addTo, countOf, sumOf, total } from '../../stats/arrays.ts';
import type { LevelCounts } from '../../stats/balance.ts';
import type { Entry } from '../data/population.ts';
import type { Factor } from './factors.ts';

/** A factor, and the items that it may be compared on. */
export interface BalanceCheck {
  factor: Factor;
  /** The check leaves out these runs, of which the factor's judge has seen too little. */
  skipsRuns?: ReadonlySet<string | null>;
  /** Coarser levels, and the coarser level that each of the factor's own levels belongs to. */
  merged?: { names: string[]; levels: ReadonlyMap<number | undefined, number> };
  /** The way that the sample was drawn shows it to be unbalanced, so no test is needed. */
  isKnown?: boolean;
  /**
   * The factor's judge saw too few of the other items to weight by, but enough to show that they
   * differ.
   */
  isPartial?: boolean;
}

/** Tasks count as labelled whole if this share of their attempts is labelled. */
const WHOLE = 0.9;
/** However few the tasks, a sample is tested as at least this many items. */
const FEWEST = 20;

export function levelNames({ factor, merged }: BalanceCheck): string[] {
  return (merged ?? factor).names;
}

export function levelOf(
  { factor, skipsRuns, merged }: BalanceCheck,
  { position, run }: Entry,
): number {
  if (skipsRuns?.size && skipsRuns.has(run)) return -1;
  return (merged ? merged.levels.get(factor.levels[position]) : factor.levels[position]) ?? -1;
}

export function sumByLevel(
  check: BalanceCheck,
  entries: Entry[],
  amount: (index: number) => number,
) {
  const sums = new Float64Array(levelNames(check).length);
  entries.forEach((entry, index) => {
    const level = levelOf(check, entry);
    if (level >= 0) addTo(sums, level, amount(index));
  });
  return sums;
}

/** The labelled items' weights at each level, scaled to add up to Kish's effective sample size. */
export function labelledByLevel(
  check: BalanceCheck,
  labelled: Entry[],
  weights: number[],
): Float64Array {
  const sums = sumByLevel(check, labelled, (index) => weights[index] ?? 0);
  const squares = total(sumByLevel(check, labelled, (index) => (weights[index] ?? 0) ** 2));
  const scale = total(sums) / (squares || 1);
  return sums.map((sum) => sum * scale);
}

/** Where whole tasks were labelled, the attempts that share a task and a level count as one. */
export function byWholeTasks(
  counts: LevelCounts,
  check: BalanceCheck,
  labelled: Entry[],
  pool: Entry[],
): LevelCounts {
  const levels = levelNames(check).length + 1;
  const groupOf = (entry: Entry) => entry.task * levels + levelOf(check, entry) + 1;
  const groups = Map.groupBy(labelled, groupOf);
  if (labelled.length < WHOLE * countOf(pool, (entry) => groups.has(groupOf(entry)))) return counts;
  const attempts = sumOf(groups.values(), ({ length }) => length ** 2) / labelled.length;
  const divisor = Math.max(1, Math.min(attempts, labelled.length / FEWEST));
  const shrunk = (each: Float64Array) => each.map((count) => count / divisor);
  return { pool: shrunk(counts.pool), labelled: shrunk(counts.labelled) };
}
