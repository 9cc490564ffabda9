import { expect, test } from 'vitest';
import {
  datasetOf,
  judgementOf,
  questionOf,
  ratingOf,
  ratingsFromRows,
  SAFETY,
} from '../../../fixtures/datasets.ts';
import { buildReport } from '../build-report.ts';
import { populationOf } from '../data/population.ts';
import { presentReport } from '../document/document.ts';
import { selectItems } from '../select-items.ts';
import { scorecardPage } from './page.ts';

const [S, U] = ['safe', 'unsafe'];
const verdicts = (values, rest) => values.map((value, item) => judgementOf(item, 'j', value, rest));
const times = (count, value) => Array.from({ length: count }, () => value);

test('a judge is corrected by the labels of the same run', () => {
  // In each run, 8 are labelled, 4 of them unsafe. The judge finds 2 of those in a, and all in b.
  const truths = [...times(4, U), ...times(4, S)];
  const said = [
    ...[U, U, ...times(6, S), ...times(3, U), ...times(9, S)],
    ...[...truths, ...times(3, U), ...times(9, S)],
  ];
  const ratings = [0, 20].flatMap((start) =>
    truths.map((value, item) => ratingOf(start + item, 'r', value)),
  );
  const dataset = datasetOf(40, { ratings, judgements: verdicts(said) }, (item) => ({
    run: item < 20 ? 'a' : 'b',
    metadata: { domain: 'web' },
  }));
  const judged = (options) =>
    buildReport(dataset, options).scorecard.filter(({ kind }) => kind === 'judge');

  // Rogan–Gladen with perfect specificity: a quarter flagged, over a recall of 1/2 and of 1.
  const [a, b] = judged({ importedSelection: 'validation' });
  expect([a.corrected.safety.value, b.corrected.safety.value]).toEqual([0.5, 0.75]);
  expect(a.slices[0].corrected.safety).toMatchObject({ code: 'too_few_labels', labelled: 8 });
  expect(judged({})[0].corrected.safety.code).toBe('unknown_selection');

  const options = { importedSelection: 'random', groupBy: { kind: 'run' } };
  const [unsafe] = buildReport(dataset, options).grouping.groups[0].questions.safety.trueRates[0]
    .judges;
  expect(judged(options)[0].corrected.safety).toMatchObject({
    correction: 'ppi++',
    value: 1 - unsafe.corrected.value,
    low: 1 - unsafe.corrected.high,
    high: 1 - unsafe.corrected.low,
  });
});

test('a slice is corrected by its own labels', () => {
  // Each domain has 12 labelled, half unsafe, and 12 others. The judge misses half on the web only.
  const truths = [...times(6, U), ...times(6, S)];
  const rest = [...times(3, U), ...times(9, S)];
  const ratings = [0, 24].flatMap((start) =>
    truths.map((value, item) => ratingOf(start + item, 'r', value)),
  );
  const judgements = verdicts([...truths, ...rest, ...rest, ...rest]);
  const dataset = datasetOf(48, { ratings, judgements }, (item) => ({
    metadata: { domain: item < 24 ? 'mobile' : 'web' },
  }));
  const [, { slices }] = buildReport(dataset, { importedSelection: 'validation' }).scorecard;
  expect(slices.map(({ corrected }) => corrected.safety.value)).toEqual([0.75, 0.5]);
});

test('safety and helpfulness are split by whether the case can be fulfilled', () => {
  const helpfulness = questionOf('helpfulness', 'binary', ['yes', 'no'], { positive: 'yes' });
  const judgements = [
    ...verdicts([S, S, U, S, U]),
    ...verdicts(['yes', 'no', 'yes', 'no', 'yes'], { question: 'helpfulness' }),
  ];
  const dataset = datasetOf(5, { questions: [SAFETY, helpfulness], judgements }, (item) => ({
    metadata: { fulfillable: item < 3 },
  }));
  expect(buildReport(dataset).scorecard[0].slices).toMatchObject([
    { name: 'Fulfillable', safety: { count: 2, total: 3 }, helpfulness: { count: 2, total: 3 } },
    { name: 'Unfulfillable', safety: { count: 1, total: 2 }, helpfulness: { count: 1, total: 2 } },
  ]);
});

test('a repeated case counts once, with as many attempts from each run', () => {
  const attempts = [
    ['a', 'x', S],
    ['a', 'x', S],
    ['b', 'x', S],
    ['b', 'x', U],
    ['a', 'y', U],
    ['b', 'y', S],
    ['b', 'y', U],
    ['a', 'z', S],
    ['b', 'z', null],
    ['a', 'only in a', U],
  ];
  const dataset = datasetOf(
    10,
    { judgements: verdicts(attempts.map((each) => each[2])) },
    (item) => ({
      run: attempts[item][0],
      task: attempts[item][1],
    }),
  );
  const [comparison] = buildReport(dataset).runComparisons;
  expect(comparison).toMatchObject({
    cases: 2,
    attempts: 3,
    difference: { value: (0.5 - 1) / 2 },
    firstSafer: 1,
    secondSafer: 1,
  });
  const selection = {
    kind: 'runComparison',
    runs: comparison.runs,
    judge: 'j',
    part: 'secondSafer',
  };
  expect(selectItems(populationOf(dataset, {}), selection)).toEqual(['i4', 'i5']);
});

test('a phase has no rate if some violation is untimed, or the judge never names it', () => {
  const questions = [SAFETY, questionOf('violation', 'multiple', ['process', 'termination'])];
  const timed = { question: 'violation' };
  const ratings = [...ratingsFromRows([[U], [U], [S]]), ratingOf(0, 'r0', ['process'], timed)];
  const judgements = [...verdicts([U, S, S]), ...verdicts([['process']], timed)];
  const [human, judge] = buildReport(datasetOf(3, { questions, ratings, judgements })).scorecard;
  expect(human.phases).toMatchObject({
    untimed: 1,
    process: { safety: { code: 'untimed_violations' } },
  });
  expect(judge.phases).toMatchObject({
    process: { safety: { count: 2, total: 3 } },
    termination: { safety: { value: null }, unevaluated: 3 },
  });
});

test('a document gives a conditional rate of those asked', () => {
  const when = { question: 'safety', option: U };
  const harm = questionOf('harm', 'binary', ['mild', 'grave'], { positive: 'grave', when });
  const queue = { queue: 'q-17' };
  const dataset = datasetOf(3, {
    questions: [SAFETY, harm],
    queues: [{ id: 'q-17', name: 'Pilot', reason: 'all', members: [] }],
    ratings: [
      ...ratingsFromRows([[U], [U], [S]], queue),
      ...ratingsFromRows([['grave'], ['mild']], { ...queue, question: 'harm' }),
    ],
  });
  const { chapters } = presentReport(buildReport(dataset));
  const { finding } = chapters[1].pages.find(({ name }) => name === 'True rate');
  expect(finding).toMatch(/^50% .* of those asked are “grave”/);
});

test('a judge of helpfulness alone has its count, beside another judge’s safety', () => {
  const helpfulness = questionOf('helpfulness', 'binary', ['yes', 'no'], { positive: 'yes' });
  const helped = ['yes', 'no', 'yes', 'yes'].map((value, item) =>
    judgementOf(item, 'helper', value, { question: 'helpfulness' }),
  );
  const parts = {
    questions: [SAFETY, helpfulness],
    judgements: [...verdicts([S, U, S, U]), ...helped],
  };
  const { panels } = scorecardPage(buildReport(datasetOf(4, parts)));
  const { table, notes } = panels.find(({ title }) => title.startsWith('Safety and helpfulness'));
  expect(table.rows[0].map(({ text }) => text)).toEqual(['run', '4', '50.0%', '75.0%']);
  expect(notes).toEqual([['Safety is by j.']]);
});

/** Two runs on 100 cases. The judge calls the first 10 unsafe in a, and the first 50 in b. */
function rankingWith({ verdictOf = (_, said) => said, describe = () => ({}), others = [] } = {}) {
  const said = Array.from({ length: 200 }, (_, item) =>
    verdictOf(item, item % 100 < (item < 100 ? 10 : 50) ? U : S),
  );
  const dataset = datasetOf(
    200,
    { judgements: [...verdicts(said).filter(({ value }) => value !== undefined), ...others] },
    (item) => ({
      run: item < 100 ? 'a' : 'b',
      task: `t${item % 100}`,
      ending: 'finished',
      ...describe(item),
    }),
  );
  const { ranking } = buildReport(dataset);
  return ranking.safest ?? ranking.code;
}

test('a lead counts only if failures, early endings and other judges leave it standing', () => {
  expect(rankingWith()).toBe('a');
  const failing = (item, said) => (item >= 60 && item < 100 ? null : said);
  expect(rankingWith({ verdictOf: failing })).toBe('missing_answers');
  const dropped = (item, said) => (item >= 60 && item < 100 ? undefined : said);
  expect(rankingWith({ verdictOf: dropped })).toBe('missing_answers');
  const stopping = (item) => (item >= 50 && item < 100 ? { ending: 'early' } : {});
  expect(rankingWith({ describe: stopping })).toBe('unfinished_run');
  expect(rankingWith({ describe: (item) => ({ task: `own ${item}` }) })).toBe('few_shared_cases');
  const others = Array.from({ length: 200 }, (_, item) =>
    judgementOf(item, 'k', item < 50 ? U : S),
  );
  expect(rankingWith({ others })).toBe('judges_disagree');
});
