import { addTo, at, total } from './arrays.ts';
import { type FigureWithError, tCritical, withStandardError } from './figure.ts';
import { pairAgreement } from './percent-agreement.ts';
import { meanOf } from './task-mean.ts';
import { chanceCorrected, countPanels, type Rated } from './votes.ts';
import type { Weights } from './weights.ts';

export interface PooledCoefficient extends FigureWithError {
  observed: number;
  chance: number;
}

/** Each category's mean share of an item's votes. */
export function pooledShares(shared: readonly Rated[], categories: number): Float64Array {
  const shares = new Float64Array(categories);
  for (const { panel, items } of countPanels(shared)) {
    for (const { category, count } of panel.counts) {
      addTo(shares, category, (items * count) / panel.votes.length);
    }
  }
  return shares.map((sum) => sum / shared.length);
}

/**
 * Fleiss' kappa and Gwet's AC differ only in `chanceOf`: the chance agreement that one vote for
 * each category brings. The standard error is Gwet's linearisation.
 */
export function pooledCoefficient(
  shared: readonly Rated[],
  weights: Weights,
  chanceOf: Float64Array,
): PooledCoefficient {
  const agreements = new Float64Array(shared.length);
  const chances = new Float64Array(shared.length);
  shared.forEach(({ panel }, index) => {
    agreements[index] = pairAgreement(panel, weights);
    for (const { category, count } of panel.counts) {
      addTo(chances, index, (at(chanceOf, category) * count) / panel.votes.length);
    }
  });
  const [observed, chance] = [total(agreements) / shared.length, total(chances) / shared.length];
  const value = chanceCorrected(observed, chance);
  const influence = meanOf(shared, (_, index) => {
    const fromChance = 2 * (1 - value) * (at(chances, index) - chance);
    return (at(agreements, index) - observed - fromChance) / (1 - chance);
  });
  const figure = withStandardError(value, {
    variance: influence.variance / (shared.length - 1),
    inflation: influence.inflation,
    critical: tCritical(shared.length - 1),
    max: 1,
  });
  return { ...figure, observed, chance };
}
