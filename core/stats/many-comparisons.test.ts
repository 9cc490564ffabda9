import { expect, test } from 'vitest';
import { caseDifference, groupByCase, sidesOf } from './case-difference.ts';
import { holm, simultaneousInterval } from './many-comparisons.ts';

test('Holm’s adjustment', () => {
  // statsmodels.stats.multitest.multipletests(method='holm')
  const adjusted = [0.04, 0.09, 0.09, 0.025, 0.5];
  expect(holm([0.01, 0.04, 0.03, 0.005, 0.5])).toEqual(adjusted.map((p) => expect.closeTo(p, 12)));
});

test('with every case labelled, it is the paired t interval, and one case wider each way', () => {
  const pairs = [
    [30, 1, 1],
    [22, 1, 0],
    [8, 0, 1],
    [40, 0, 0],
  ].flatMap(([count, ...pair]) => Array(count).fill(pair));
  const run = (side) =>
    groupByCase(
      pairs.map((pair, task) => ({ task, prediction: 0, weight: 1, isGood: pair[side] === 1 })),
    );
  // scipy.stats.ttest_rel(a, b).confidence_interval(1 - 0.04 / 3), for the three pairs of three runs
  expect(simultaneousInterval(caseDifference(sidesOf(run(0), run(1))), 3).interval).toEqual({
    low: expect.closeTo(0.005885022483697239 - 0.01, 8),
    high: expect.closeTo(0.274114977516303 + 0.01, 8),
  });
});
