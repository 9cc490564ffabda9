import { part, ratedItems, testReference } from '../../fixtures/reference-cases.ts';
import { altTest } from './alt-test.ts';
import { sharedItems } from './votes.ts';

testReference('alt_test', {
  alt_test({ ratings, judge, scoring, epsilon }) {
    const values = [...new Set([...ratings.flat(), ...judge])];
    const items = sharedItems(ratedItems(ratings, values))
      .filter(({ task }) => judge[task] !== null)
      .map((item) => ({ ...item, verdict: values.indexOf(judge[item.task]) }));
    const loss = (a, b) =>
      scoring === 'accuracy' ? Number(a !== b) : (values[a] - values[b]) ** 2;
    const result = altTest(items, ratings[0].length, { loss, epsilon });
    const counts = ratings[0].map(
      (_, rater) => items.filter(({ task }) => ratings[task][rater] !== null).length,
    );
    return {
      items_per_rater: counts,
      tested_raters:
        result.raters?.map(({ rater }) => rater) ??
        [...counts.keys()].filter((r) => counts[r] >= 30),
      p_values: part(result, ({ raters }) => raters.map(({ p }) => p)),
      winning_rate: part(result, ({ winningRate }) => winningRate),
      advantage_probability: part(result, ({ advantageProbability }) => advantageProbability),
      passed: part(result, ({ passed }) => passed),
    };
  },
});
