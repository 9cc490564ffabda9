import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { addTo, at, sumOf, total } from './arrays.ts';

/** A pool and its labelled sample, counted at each level of one factor, such as each run. */
export interface LevelCounts {
  pool: Float64Array;
  /** In a weighted sample, these counts are scaled to add up to the effective sample size. */
  labelled: Float64Array;
}

/** The normal quantile for a one-sided test at 1%. */
const SURPRISING = 2.33;
const MAX_ROUNDS = 50;
const CONVERGED = 1e-9;

const tailBeyond = (z: number) => normalCdf(-z, 0, 1);
const entropyTerm = (seen: number, expected: number) =>
  seen > 0 ? seen * Math.log(seen / expected) : 0;

/**
 * The p-value for a random sample being spread this unevenly, by the G-test of labelled against
 * unlabelled items with Yates's correction. With many levels one uneven level would be lost in the
 * sum, so the worst level is also tested alone.
 */
export function chanceOfImbalance({ pool, labelled }: LevelCounts): number {
  const [size, rate] = [total(pool), total(labelled) / total(pool)];
  const levels = [...pool.keys()].filter((level) => at(pool, level) > 0);
  if (levels.length < 2 || !(rate > 0 && rate < 1)) return 1;
  let [sum, worst] = [0, 0];
  for (const level of levels) {
    const [all, expected] = [at(pool, level), at(pool, level) * rate];
    const gap = Math.min(all, at(labelled, level)) - expected;
    const seen = expected + Math.sign(gap) * Math.max(0, Math.abs(gap) - 0.5);
    const deviance = 2 * (entropyTerm(seen, expected) + entropyTerm(all - seen, all - expected));
    sum += deviance;
    worst = Math.max(worst, deviance / (1 - all / size));
  }
  if (levels.length === 2) return 2 * tailBeyond(Math.sqrt(Math.max(0, sum)));
  // Wilson and Hilferty's normal form of the chi-squared distribution.
  const spread = 2 / (9 * (levels.length - 1));
  const z = (Math.cbrt(sum / (levels.length - 1)) - 1 + spread) / Math.sqrt(spread);
  const ofWorst = 2 * levels.length * tailBeyond(Math.sqrt(worst));
  return Math.min(1, 2 * Math.min(tailBeyond(z), ofWorst));
}

export function emptyLevels({ pool, labelled }: LevelCounts): number[] {
  return [...pool.keys()].filter((level) => at(pool, level) > 0 && at(labelled, level) === 0);
}

/** Whether more of the pool lies in levels with no label than chance would leave there. */
export function hasUnsampledLevels(counts: LevelCounts): boolean {
  const { pool, labelled } = counts;
  const missed = 1 - total(labelled) / total(pool);
  const expected = sumOf(pool, (items) => items * missed ** items);
  const variance = sumOf(pool, (items) => items ** 2 * missed ** items * (1 - missed ** items));
  const found = sumOf(emptyLevels(counts), (level) => at(pool, level));
  return found > expected + SURPRISING * Math.sqrt(variance);
}

/** What a sample's weights should add up to at each level of one factor. */
export interface Margin {
  /**
   * Each labelled item's level. An item at −1 is outside the factor, which then leaves its weight
   * alone.
   */
  levels: number[];
  pool: Float64Array;
}

/**
 * Raking (Deming and Stephan, 1940): scales the weights to each margin in turn until all fit. With
 * one margin it is post-stratification. The weight of a level with no label is shared among the
 * other levels.
 */
export function rake(start: readonly number[], margins: readonly Margin[]): number[] {
  let weights = [...start];
  for (let round = 0, moved = 1; round < MAX_ROUNDS && moved > CONVERGED; round++) {
    moved = 0;
    for (const { levels, pool } of margins) {
      const sums = new Float64Array(pool.length);
      levels.forEach((level, index) => {
        if (level >= 0) addTo(sums, level, weights[index] ?? 0);
      });
      const reached = total(pool.filter((_, level) => at(sums, level) > 0));
      const whole = total(sums);
      const scales = sums.map((sum, level) =>
        sum > 0 ? (at(pool, level) * whole) / reached / sum : 1,
      );
      moved = scales.reduce((most, scale) => Math.max(most, Math.abs(scale - 1)), moved);
      weights = weights.map((weight, index) => weight * (scales[levels[index] ?? -1] ?? 1));
    }
  }
  return weights;
}
