import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { endsOf, ratedItems, testReference } from '../../fixtures/reference-cases.ts';
import { percentileFigure, resampleMean } from './bootstrap.ts';
import { nominal, ordinal } from './disagreement.ts';
import { seededDraws } from './draws.ts';
import { Z } from './figure.ts';
import { krippendorffAlpha } from './krippendorff-alpha.ts';
import { resampleMatches } from './match-scores.ts';
import { sharedItems } from './votes.ts';

function keys({ statistic, ratings, categories, task }, draws) {
  const usable = sharedItems(ratedItems(ratings, categories));
  const names = usable.map((item) => task?.[item.task] ?? item.task);
  const items = usable
    .map(({ panel }, index) => ({ panel, task: names.indexOf(names[index]) }))
    .sort((a, b) => a.task - b.task);
  const scores = resampleMatches(
    items,
    ({ panel }, match) => match(panel.votes[0].category, panel.votes[1].category, 1),
    { categories: categories.length, positive: null },
    draws,
  );
  const replicated = {
    alpha_nominal: () => krippendorffAlpha(items, nominal(categories.length), draws),
    alpha_ordinal: () => krippendorffAlpha(items, ordinal(categories.length, items), draws),
    cohen_kappa: () => scores('kappa'),
    mcc: () => scores('mcc'),
  }[statistic]();
  const replicates = [...replicated.replicates].map((each) => (Number.isNaN(each) ? null : each));
  return {
    estimate: replicated.value,
    replicates,
    n_undefined: replicates.filter((each) => each === null).length,
    ci: endsOf(percentileFigure(replicated)),
  };
}

testReference('bootstrap', {
  bootstrap_random: (inputs) => keys(inputs, seededDraws(1, inputs.resamples)),
  bootstrap_fixed: (inputs) =>
    keys(inputs, (blocks) =>
      Array.from({ length: blocks }, (_, block) =>
        Uint16Array.from(inputs.draws, (drawn) => drawn.filter((each) => each === block).length),
      ),
    ),
});

test('dealing many tasks into blocks keeps the width that theory gives a mean', () => {
  const random = randomLcg(7);
  const items = Array.from({ length: 30_000 }, (_, task) => ({ task, value: random() }));
  const { interval } = percentileFigure(resampleMean(items, ({ value }) => value, seededDraws(1)));
  const theory = 2 * Z * Math.sqrt(1 / 12 / items.length);
  expect(Math.abs((interval.high - interval.low) / theory - 1)).toBeLessThan(0.08);
});
