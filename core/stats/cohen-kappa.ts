import { memoize } from '../util/memoize.ts';
import { sumOf } from './arrays.ts';
import type { CrossTable } from './cross-table.ts';
import { type FigureWithError, withStandardError } from './figure.ts';
import type { Maybe } from './reasons.ts';
import { unseenFrom } from './unseen.ts';
import { chanceCorrected, pairsOfCategories, whyNoCoefficient } from './votes.ts';
import type { Weights } from './weights.ts';

/**
 * Chance agreement comes from each side's own margins. The standard error is Fleiss, Cohen and
 * Everitt's.
 */
export function cohenKappa(table: CrossTable, weights: Weights): Maybe<FigureWithError> {
  const { cells, size, weight: total } = table;
  const rows = new Map<number, number>();
  const columns = new Map<number, number>();
  for (const { first, second, weight } of cells) {
    rows.set(first, (rows.get(first) ?? 0) + weight);
    columns.set(second, (columns.get(second) ?? 0) + weight);
  }
  const reason = whyNoCoefficient(size, new Set([...rows.keys(), ...columns.keys()]).size);
  if (reason) return reason;

  const rowChance = memoize(
    (first: number) => sumOf(columns, ([second, sum]) => sum * weights(first, second)) / total,
  );
  const columnChance = memoize(
    (second: number) => sumOf(rows, ([first, sum]) => sum * weights(first, second)) / total,
  );
  const observed = sumOf(cells, ({ first, second, weight }) => weight * weights(first, second));
  const chance = sumOf(rows, ([first, sum]) => sum * rowChance(first)) / total;
  const kappa = chanceCorrected(observed / total, chance);
  const centre = kappa - chance * (1 - kappa);
  const influence = table.mean((first, second) => {
    const fromChance = (rowChance(first) + columnChance(second)) * (1 - kappa);
    return (weights(first, second) - fromChance - centre) / (1 - chance);
  });
  const { variance, inflation } = influence;
  const withOneMore = pairsOfCategories(table.categories).map(([first, second]) => {
    const weight = table.unseenWeightWith(second);
    const share = weight / (total + weight);
    const [agreement, rest] = [weights(first, second), 1 - share];
    const crossed = rowChance(first) + columnChance(second);
    return chanceCorrected(
      (rest * observed) / total + share * agreement,
      rest ** 2 * chance + rest * share * crossed + share ** 2 * agreement,
    );
  });
  return {
    ...withStandardError(kappa, { variance: variance / size, inflation, min: -1, max: 1 }),
    unseen: unseenFrom(kappa, withOneMore, [-1, 1]),
  };
}
