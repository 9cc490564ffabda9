import { expect, test } from 'vitest';
import {
  fewDraws,
  ratedItems,
  referenceCases,
  testReference,
} from '../../fixtures/reference-cases.ts';
import { sumOf } from './arrays.ts';
import { percentileFigure } from './bootstrap.ts';
import { byDistance, intervalDisagreement, nominal, ordinal } from './disagreement.ts';
import { seededDraws } from './draws.ts';
import { alphaWithoutEachRater, krippendorffAlpha } from './krippendorff-alpha.ts';
import { sharedItems } from './votes.ts';

testReference('krippendorff_alpha', {
  krippendorff_alpha({ ratings, categories }) {
    const shared = sharedItems(ratedItems(ratings, categories));
    const alpha = (scale) => krippendorffAlpha(shared, scale, fewDraws).value;
    return {
      n_items: shared.length,
      n_ratings: sumOf(shared, ({ panel }) => panel.votes.length),
      nominal: alpha(nominal(categories.length)),
      ordinal: alpha(ordinal(categories.length, shared)),
      interval: alpha(intervalDisagreement(categories)),
    };
  },
});

test('leaving a rater out gives the alpha of the table without that column', () => {
  for (const { inputs } of referenceCases('krippendorff_alpha')) {
    const { ratings, categories } = inputs;
    const shared = sharedItems(ratedItems(ratings, categories));
    const scale = ordinal(categories.length, shared);
    alphaWithoutEachRater(shared, scale, ratings[0]?.length ?? 0).forEach((alpha, rater) => {
      const rest = ratings.map((row) => row.toSpliced(rater, 1));
      const { value } = krippendorffAlpha(
        sharedItems(ratedItems(rest, categories)),
        scale,
        fewDraws,
      );
      expect(alpha).toEqual(typeof value === 'number' ? expect.closeTo(value, 10) : value);
    });
  }
});

test('the shortcut for many categories keeps the value, and nearly the interval', () => {
  const values = Array.from({ length: 150 }, (_, index) => index);
  const ratings = Array.from({ length: 400 }, (_, item) => {
    const level = (item * 37) % 110;
    return [level, level + ((item * item) % 40)];
  });
  const shared = ratedItems(ratings, values);
  const figure = (scale) => percentileFigure(krippendorffAlpha(shared, scale, seededDraws(1)));
  const exact = figure(intervalDisagreement(values));
  const quick = figure(byDistance(values.length, (a, b) => (a - b) ** 2, shared));
  expect(quick.value).toBeCloseTo(exact.value, 12);
  expect(quick.interval.low).toBeCloseTo(exact.interval.low, 2);
  expect(quick.interval.high).toBeCloseTo(exact.interval.high, 2);
});
