import { type PooledCoefficient, pooledCoefficient, pooledShares } from './pooled-coefficient.ts';
import type { Maybe } from './reasons.ts';
import { type VotedItem, whyNoCoefficient } from './votes.ts';
import { exactMatch, type Weights } from './weights.ts';

/**
 * Gwet's AC1, or AC2 with the weights of a scale. Its chance term shrinks as one category
 * dominates. `declared` is how many answers a rater could give, whether or not anyone did.
 */
export function gwetAc(
  shared: readonly VotedItem[],
  categories: number,
  weights: Weights,
  declared = categories,
): Maybe<PooledCoefficient> {
  const reason = whyNoCoefficient(shared.length, declared);
  if (reason) return reason;
  const scale = totalWeight(weights, declared) / (declared * (declared - 1));
  const chanceOf = pooledShares(shared, categories).map((share) => scale * (1 - share));
  return pooledCoefficient(shared, weights, chanceOf);
}

function totalWeight(weights: Weights, categories: number): number {
  // A shortcut, since a multiple choice has too many possible sets to loop over.
  if (weights === exactMatch) return categories;
  let total = 0;
  for (let first = 0; first < categories; first++) {
    for (let second = 0; second < categories; second++) total += weights(first, second);
  }
  return total;
}
