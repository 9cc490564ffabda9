import { expect, test } from 'vitest';
import { referenceCases, scoredItems } from '../../fixtures/reference-cases.ts';
import { sumOf } from './arrays.ts';
import { averagePrecision } from './average-precision.ts';
import { rankScores } from './scores.ts';

test('the standard error is within 3% of the leave-one-out jackknife', () => {
  const [{ inputs }] = referenceCases('ranking');
  const items = scoredItems(inputs.truth, inputs.probability);
  const without = items.map((_, left) => averagePrecision(rankScores(items.toSpliced(left, 1))));
  const mean = sumOf(without, ({ value }) => value) / items.length;
  const spread = sumOf(without, ({ value }) => (value - mean) ** 2);
  const jackknife = Math.sqrt((spread * (items.length - 1)) / items.length);
  const { standardError } = averagePrecision(rankScores(items));
  expect(Math.abs(standardError / jackknife - 1)).toBeLessThan(0.03);
});
