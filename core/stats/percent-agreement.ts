import { percentileFigure, resampleMean } from './bootstrap.ts';
import type { Draws } from './draws.ts';
import type { Figure } from './figure.ts';
import type { Maybe } from './reasons.ts';
import type { VotedItem, VoteSet } from './votes.ts';
import type { Weights } from './weights.ts';

/** The share of an item's pairs of raters that agree. */
export function pairAgreement({ votes, counts }: VoteSet, weights: Weights): number {
  let agreeing = -votes.length;
  for (const first of counts) {
    for (const second of counts) {
      agreeing += first.count * second.count * weights(first.category, second.category);
    }
  }
  return agreeing / (votes.length * (votes.length - 1));
}

/** Each shared item counts once, however many raters it has. */
export function percentAgreement(
  shared: readonly VotedItem[],
  weights: Weights,
  draws: Draws,
): Maybe<Figure> {
  if (shared.length === 0) return 'no_overlap';
  return percentileFigure(
    resampleMean(shared, ({ panel }) => pairAgreement(panel, weights), draws),
  );
}
