import { expect, test } from 'vitest';
import { referenceCases, scoredItems } from '../../fixtures/reference-cases.ts';
import { sumOf } from './arrays.ts';
import { averagePrecision } from './average-precision.ts';
import { rankScores } from './scores.ts';

test('the standard error is within 3% of the leave-one-out jackknife', () => {
  const [{ inputs }] = referenceCases('ranking');
  const precisionOf = (truth) =>
    averagePrecision(rankScores(scoredItems(truth, inputs.probability)));
  const { length } = inputs.truth;
  const without = inputs.truth.map((_, left) => precisionOf(inputs.truth.with(left, null)).value);
  const mean = sumOf(without, (value) => value) / length;
  const spread = sumOf(without, (value) => (value - mean) ** 2);
  const jackknife = Math.sqrt((spread * (length - 1)) / length);
  const { standardError } = precisionOf(inputs.truth);
  expect(Math.abs(standardError / jackknife - 1)).toBeLessThan(0.03);
});
