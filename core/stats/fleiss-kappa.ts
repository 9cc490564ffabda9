import { type PooledCoefficient, pooledCoefficient, pooledShares } from './pooled-coefficient.ts';
import type { Maybe } from './reasons.ts';
import { type VotedItem, whyNoCoefficient } from './votes.ts';
import { exactMatch } from './weights.ts';

/** Fleiss (1971), in Gwet's generalisation to items with unequal numbers of raters. */
export function fleissKappa(
  shared: readonly VotedItem[],
  categories: number,
): Maybe<PooledCoefficient> {
  const shares = pooledShares(shared, categories);
  const used = shares.filter((share) => share > 0).length;
  return whyNoCoefficient(shared.length, used) ?? pooledCoefficient(shared, exactMatch, shares);
}
