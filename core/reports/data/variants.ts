/**
 * Variants of a population. Each is cached, since results are cached by the population's identity.
 */
import { memoizeWeakly } from '../../util/memoize.ts';
import type { Rating } from '../dataset.ts';
import { countFacetValues } from './facets.ts';
import { narrow, type Population, populationOf } from './population.ts';

const MAX_GROUPS = 50;

/** With imported labels weighted even for unevenness that may be chance. */
export const waryVariantOf = memoizeWeakly(
  (population: Population): Population => ({
    ...population,
    isWary: true,
    whole: population.whole && waryVariantOf(population.whole),
  }),
);

/** The study as it would be if no label had been voided. */
export const withVoidedRestored = memoizeWeakly(({ dataset, options }: Population): Population => {
  const { voided = [], ratings, skips } = dataset;
  const keyOf = ({ item, rater }: Pick<Rating, 'item' | 'rater'>) => `${item} ${rater}`;
  const replaced = new Set(voided.map(keyOf));
  const kept = ratings.filter((each) => each.role !== 'rating' || !replaced.has(keyOf(each)));
  const stillSkipped = skips.filter((skip) => !replaced.has(keyOf(skip)));
  const restored = { ratings: [...kept, ...voided], skips: stillSkipped, voided: [] };
  return populationOf({ ...dataset, ...restored }, options);
});

/** The largest groups of the field that the report is grouped by. */
export const groupsOf = memoizeWeakly((population: Population) => {
  const { groupBy: field } = population.options;
  if (!field) return null;
  const values = countFacetValues(population, field);
  const groups = values
    .slice(0, MAX_GROUPS)
    .map((group) => ({ ...group, population: narrow(population, field, [group.value]) }));
  return { field, groups, omitted: values.length - groups.length };
});
