import { total } from './arrays.ts';
import { fitLogistic, hasConstantScore } from './logistic.ts';
import { isReason, type Maybe } from './reasons.ts';
import { type Levels, sigmoid } from './scores.ts';

/** A line in the judge's log odds. Platt's smoothed targets keep it finite under separation. */
export function plattLine(levels: Levels): Maybe<{ intercept: number; slope: number }> {
  const positives = total(levels.positives);
  const negatives = total(levels.negatives);
  if (positives === 0 || negatives === 0) return 'one_class';
  if (hasConstantScore(levels)) return 'constant_score';
  const targets = { positive: (positives + 1) / (positives + 2), negative: 1 / (negatives + 2) };
  const { intercept, slope } = fitLogistic(levels, { targets });
  return { intercept, slope };
}

export function fitPlatt(levels: Levels): Maybe<(probability: number) => number> {
  const line = plattLine(levels);
  if (isReason(line)) return line;
  return (probability) => sigmoid(line.intercept + line.slope * levels.logitOf(probability));
}
