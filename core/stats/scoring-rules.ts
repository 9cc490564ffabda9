import { type Draws, type Replicated, resampleMean } from './bootstrap.ts';
import { clip, type Scored } from './scores.ts';

export function squaredError({ positive, probability }: Scored): number {
  return (probability - Number(positive)) ** 2;
}

export function brierScore(items: readonly Scored[], draws: Draws): Replicated {
  return resampleMean(items, squaredError, draws);
}

/** In natural logarithms, of clipped probabilities. */
export function logLoss(items: readonly Scored[], draws: Draws): Replicated {
  const loss = ({ positive, probability }: Scored) =>
    -Math.log(positive ? clip(probability) : 1 - clip(probability));
  return resampleMean(items, loss, draws);
}
