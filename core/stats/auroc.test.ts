import { expect, test } from 'vitest';
import {
  errorKeys,
  pointOf,
  referenceCases,
  scoredItems,
  testReference,
} from '../../fixtures/reference-cases.ts';
import { auroc, aurocDifference } from './auroc.ts';
import { averagePrecision } from './average-precision.ts';
import { rankScores } from './scores.ts';

testReference('ranking', {
  ranking({ truth, probability }) {
    const ranked = rankScores(scoredItems(truth, probability));
    return {
      n_items: ranked.items.length,
      average_precision: pointOf(averagePrecision(ranked)),
      ...errorKeys('', 'auroc', auroc(ranked)),
    };
  },
});

test('a judge against its mirror image differs by 2A − 1, with twice the error', () => {
  const [{ inputs, expected }] = referenceCases('ranking');
  const items = scoredItems(inputs.truth, inputs.probability);
  const mirrored = { ...items, probabilities: items.probabilities.map((each) => 1 - each) };
  const { value, standardError } = aurocDifference(rankScores(items), rankScores(mirrored));
  expect(value).toBeCloseTo(2 * expected.auroc - 1, 9);
  expect(standardError).toBeCloseTo(2 * expected.se, 9);
});
