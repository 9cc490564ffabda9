import { at } from './arrays.ts';
import { type Replicated, resampleMean } from './bootstrap.ts';
import type { Draws } from './draws.ts';
import { clip, type Scores } from './scores.ts';

export function squaredError({ outcomes, probabilities }: Scores, index: number): number {
  return (at(probabilities, index) - at(outcomes, index)) ** 2;
}

export function brierScore(scores: Scores, draws: Draws): Replicated {
  return resampleMean(scores.items, (_, index) => squaredError(scores, index), draws);
}

/** The loss of being 99% sure and wrong. A small sample may lack such an item by chance. */
const CONFIDENT_MISTAKE = Math.log(100);

/** In natural logarithms, of clipped probabilities. */
export function logLoss({ items, outcomes, probabilities }: Scores, draws: Draws): Replicated {
  const loss = (_: unknown, index: number) => {
    const probability = clip(at(probabilities, index));
    return -Math.log(at(outcomes, index) === 1 ? probability : 1 - probability);
  };
  return resampleMean(items, loss, draws, CONFIDENT_MISTAKE);
}
