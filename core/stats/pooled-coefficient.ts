import { addTo, at, sumOf } from './arrays.ts';
import { type FigureWithError, tCritical, withStandardError } from './figure.ts';
import { totalWeightOf } from './inclusion.ts';
import { pairAgreement } from './percent-agreement.ts';
import { meanOf } from './task-mean.ts';
import { unseenFrom, unseenWeight } from './unseen.ts';
import {
  chanceCorrected,
  countPanels,
  panelsOfEachKind,
  type VotedItem,
  type VoteSet,
} from './votes.ts';
import type { Weights } from './weights.ts';

export interface PooledCoefficient extends FigureWithError {
  observed: number;
  chance: number;
}

/** Each category's mean share of an item's votes. */
export function pooledShares(shared: readonly VotedItem[], categories: number): Float64Array {
  const shares = new Float64Array(categories);
  for (const { panel, weight } of countPanels(shared)) {
    for (const { category, count } of panel.counts) {
      addTo(shares, category, (weight * count) / panel.votes.length);
    }
  }
  const total = totalWeightOf(shared);
  return shares.map((sum) => sum / total);
}

/**
 * Fleiss' kappa and Gwet's AC differ only in `chanceOf`: the chance agreement of one vote for each
 * category. The standard error is Gwet's linearisation.
 */
export function pooledCoefficient(
  shared: readonly VotedItem[],
  weights: Weights,
  chanceOf: Float64Array,
): PooledCoefficient {
  const chanceIn = ({ counts, votes }: VoteSet) =>
    sumOf(counts, ({ category, count }) => (at(chanceOf, category) * count) / votes.length);
  const agreements = new Float64Array(shared.length);
  const chances = new Float64Array(shared.length);
  shared.forEach(({ panel }, index) => {
    agreements[index] = pairAgreement(panel, weights);
    chances[index] = chanceIn(panel);
  });
  const meanIn = (values: Float64Array) => meanOf(shared, (_, index) => at(values, index)).mean;
  const [observed, chance] = [meanIn(agreements), meanIn(chances)];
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
  const heaviest = unseenWeight(shared);
  const share = heaviest / (totalWeightOf(shared) + heaviest);
  const withOneMore = panelsOfEachKind(shared, chanceOf.length).map((panel) =>
    chanceCorrected(
      observed + share * (pairAgreement(panel, weights) - observed),
      chance + 2 * share * (1 - share) * (chanceIn(panel) - chance),
    ),
  );
  return { ...figure, unseen: unseenFrom(value, withOneMore, [-1, 1]), observed, chance };
}
