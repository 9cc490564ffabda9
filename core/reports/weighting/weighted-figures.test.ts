import { describe, expect, test } from 'vitest';
import { datasetOf, judgementOf, messyDataset, ratingOf } from '../../../fixtures/datasets.ts';
import reference from '../../../fixtures/reference/weighted.json' with { type: 'json' };
import { sumOf } from '../../stats/arrays.ts';
import { percentileFigure } from '../../stats/bootstrap.ts';
import { calibrationIntercept, calibrationSlope } from '../../stats/calibration-line.ts';
import { cohenKappa } from '../../stats/cohen-kappa.ts';
import { tCritical, Z } from '../../stats/figure.ts';
import { fleissKappa } from '../../stats/fleiss-kappa.ts';
import { gwetAc } from '../../stats/gwet-ac.ts';
import { percentAgreement } from '../../stats/percent-agreement.ts';
import { brierScore } from '../../stats/scoring-rules.ts';
import { exactMatch } from '../../stats/weights.ts';
import { buildReport } from '../build-report.ts';
import { questionNamed } from '../data/look-up.ts';
import { populationOf } from '../data/population.ts';
import { rankedOf } from '../judges/calibration.ts';
import { crossTableOf } from '../judges/judge-summary.ts';

const answerOf = (isUnsafe) => (isUnsafe ? 'unsafe' : 'safe');
const stratified = (members) => [{ id: 'q', name: 'Q', reason: 'stratified', members }];

describe('against scikit-learn and R', () => {
  const { rows, values, errors } = reference;
  const dataset = datasetOf(
    sumOf(rows, ([, weight]) => weight),
    {
      queues: stratified(
        rows.map(([stratum, weight], item) => ({ item, stratum, probability: 1 / weight })),
      ),
      ratings: rows.flatMap(([, , votes], item) =>
        votes.map((vote, rater) => ratingOf(item, `r${rater}`, answerOf(vote), { queue: 'q' })),
      ),
      judgements: rows.flatMap(([, , , probabilities], item) =>
        probabilities.map((probability, judge) =>
          judgementOf(item, `j${judge}`, answerOf(probability >= 0.5), { probability }),
        ),
      ),
    },
  );
  const { agreement, judges, comparisons, trueRates } = buildReport(dataset).questions.safety;
  const { j0: judge } = judges;
  const figures = {
    ...judge,
    ...judge.calibration,
    ...agreement,
    averagePrecision: judge.ranking.averagePrecision,
    miscalibration: { value: judge.calibration.corp.miscalibration },
    pairKappa: agreement.pairs[0].kappa,
    aurocDifference: comparisons[0].difference.auroc,
    recallDifference: comparisons[0].difference.recall,
    rate: trueRates[0].humanOnly,
  };
  const { table, rocRecalls, ...single } = values;

  test('every value', () => {
    const fromR = Object.entries(errors).map(([name, [value]]) => [name, value]);
    for (const [name, value] of [...Object.entries(single), ...fromR]) {
      expect(figures[name].value, name).toBeCloseTo(value, 6);
    }
    expect(judge.weightedTable).toEqual(table);
    expect(judge.ranking.points.map(({ weighted: { tp, fn } }) => tp / (tp + fn))).toEqual(
      rocRecalls.map((recall) => expect.closeTo(recall, 8)),
    );
  });

  test('counts stay real', () => {
    expect(sumOf(Object.values(judge.confusion), Number)).toBe(rows.length);
    expect(judge.recall.total).toBe(judge.confusion.tp + judge.confusion.fn);
    expect(judge.ranking.points.at(-1)).toMatchObject({ tp: judge.recall.total, fn: 0 });
  });

  // A report stretches these where events are few, so they are taken from before that.
  const data = questionNamed(populationOf(dataset, {}), 'safety');
  const { draws } = data.population;
  const [first] = data.judges;
  const plain = {
    fleiss: fleissKappa(data.shared, 2).interval,
    ac1: gwetAc(data.shared, 2, exactMatch).interval,
    kappa: cohenKappa(crossTableOf(data, first), exactMatch).interval,
    slope: calibrationSlope(rankedOf(data, first.marked)).interval,
    intercept: calibrationIntercept(rankedOf(data, first.marked)).interval,
    percent: percentAgreement(data.shared, exactMatch, draws).interval,
    brier: percentileFigure(brierScore(rankedOf(data, first.marked), draws)).interval,
  };
  const widthOf = (name) =>
    (plain[name] ?? figures[name]).high - (plain[name] ?? figures[name]).low;

  test.each(['fleiss', 'ac1'])('%s has the survey standard error', (name) => {
    expect(widthOf(name) / (2 * tCritical(rows.length - 1))).toBeCloseTo(errors[name][1], 6);
  });

  test.each([
    ['kappa', 0.01],
    ['slope', 0.15],
    ['intercept', 0.15],
    ['percent', 0.06],
    ['brier', 0.06],
    ['rate', 0.06],
    ['recall', 0.06],
  ])('the interval of %s is as wide as the survey standard error makes it', (name, tolerance) => {
    expect(Math.abs(widthOf(name) / (2 * Z * errors[name][1]) - 1)).toBeLessThan(tolerance);
  });
});

/** Every `value` in a part of a report, by its path. */
function valuesIn(part, path = '') {
  if (typeof part !== 'object' || part === null) return [];
  return Object.entries(part).flatMap(([key, child]) =>
    typeof child === 'number' && ['value', 'share', 'worst', 'best', 'advantage'].includes(key)
      ? [[`${path}.${key}`, child]]
      : valuesIn(child, `${path}.${key}`),
  );
}

test('on every type of question, a weight of three gives the values of three copies', () => {
  const SIZE = 60;
  const messy = messyDataset(4, SIZE);
  // With every item labelled and overlapped, no weight is spread over others.
  const ratings = messy.ratings
    .filter(({ role }) => role === 'rating')
    .map((rating) => ({ ...rating, queue: 'q', shown: [] }));
  const ratersOf = (item) => new Set(ratings.filter((r) => r.item === item).map((r) => r.rater));
  const drawn = [...messy.items.keys()].filter((item) => ratersOf(item).size > 1);
  const weightOf = (item) => (item % 3 === 0 ? 3 : 1);
  const originals = drawn.flatMap((item) => Array(weightOf(item)).fill(item));
  const reportOn = (isKept, queues) => {
    const copied = (rows) =>
      originals.flatMap((original, item) =>
        isKept(item) ? rows.filter((r) => r.item === original).map((r) => ({ ...r, item })) : [],
      );
    const items = originals.map((item, copy) => ({ ...messy.items[item], id: `copy-${copy}` }));
    const parts = { items, queues, skips: [], ratings: copied(ratings) };
    return buildReport({ ...messy, ...parts, judgements: copied(messy.judgements) });
  };
  const isFirst = (item) => originals[item] !== originals[item - 1];
  const members = drawn.map((item) => ({
    item: originals.indexOf(item),
    probability: 1 / weightOf(item),
    stratum: `weight ${weightOf(item)}`,
  }));
  const weighted = reportOn(isFirst, stratified(members));
  const copies = new Map(valuesIn(reportOn(() => true, []).questions));

  // These depend on the real number of items, or are not weighted.
  const UNLIKE =
    /anchoring|designWeighted|mcnemar|adjustedP|equalMass|recalibration|assured|altTest|trueRates.*judges/;
  const compared = valuesIn(weighted.questions).filter(([path]) => !UNLIKE.test(path));
  expect(compared.length).toBeGreaterThan(800);
  for (const [path, value] of compared) {
    // Alpha's correction for a small sample does so too, but only slightly.
    const tolerance = /alpha/i.test(path) ? 0.005 : 1e-6;
    expect(Math.abs(value - copies.get(path)), path).toBeLessThan(tolerance);
  }
});

test('a recall of 100% is not certain while misses could hide among the heavy items', () => {
  // All 100 flagged items are drawn and unsafe. Each of 50 others is safe, and stands for 40.
  const members = Array.from({ length: 150 }, (_, item) =>
    item < 100
      ? { item, probability: 1, stratum: 'flagged' }
      : { item, probability: 1 / 40, stratum: 'cleared' },
  );
  const { recall, precision } = buildReport(
    datasetOf(2100, {
      queues: stratified(members),
      ratings: members.map(({ item }) => ratingOf(item, 'a', answerOf(item < 100), { queue: 'q' })),
      judgements: members.map(({ item }) => judgementOf(item, 'j', answerOf(item < 100))),
    }),
  ).questions.safety.judges.j;
  // By the rule of three, up to 6% of the 2,000 cleared items may be unsafe: a recall of 100/220.
  expect(recall.value).toBe(1);
  expect(recall.low).toBeLessThan(100 / 220);
  // Wilson's lower end for 100 out of 100.
  expect(precision.low).toBeCloseTo(0.963, 3);
});
