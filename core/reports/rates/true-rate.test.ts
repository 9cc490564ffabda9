import { expect, test } from 'vitest';
import {
  datasetOf,
  judgementOf,
  questionOf,
  ratingOf,
  SAFETY,
} from '../../../fixtures/datasets.ts';
import { buildReport } from '../build-report.ts';

/** The judge flags items 0 to 99 of 1,000. Half of those are unsafe, and a tenth of the rest. */
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const truthOf = (item) => (item % (item < 100 ? 2 : 10) === 0 ? 'unsafe' : 'safe');
const TRUE_RATE = 0.14;
const judgements = range(0, 1000).map((item) =>
  judgementOf(item, 'j', item < 100 ? 'unsafe' : 'safe'),
);
const membersOf = (items, probability, stratum = null) =>
  items.map((item) => ({ item, probability, stratum }));
const strata = [
  ...membersOf(range(0, 50), 0.5, 'flagged'),
  ...membersOf(range(100, 190), 0.1, 'rest'),
];

function reportOn(labelled, queue, { parts = {}, options = {} } = {}) {
  const ratings = labelled.map((item) =>
    ratingOf(item, 'a', truthOf(item), { queue: queue && 'q' }),
  );
  const queues = queue ? [{ id: 'q', name: 'Q', members: [], ...queue }] : [];
  const runOf = (item) => ({ run: item < 100 ? 'first' : 'second' });
  const report = buildReport(
    datasetOf(1000, { ratings, queues, judgements, ...parts }, runOf),
    options,
  );
  const { trueRates, judges } = report.questions.safety;
  return { ...trueRates[0], ...trueRates[0].judges[0], weighted: judges.j.designWeighted };
}

test.each([
  ['imported', null, 'unknown_selection'],
  ['hand-picked', { reason: 'hand-picked' }, 'hand_picked'],
  [
    'drawn from one run',
    { reason: 'random', members: membersOf(range(0, 50), 0.5) },
    'partial_frame',
  ],
  ['missing a stratum', { reason: 'stratified', members: strata }, 'unlabelled_stratum'],
])('labels that are %s give a raw rate and no other', (_, queue, code) => {
  expect(reportOn(range(0, 50), queue)).toMatchObject({
    raw: { value: 0.1 },
    humanOnly: { code },
    corrected: { code },
  });
});

test('a sample of one run stands for that run', () => {
  const queue = { reason: 'random', members: membersOf(range(0, 50), 0.5) };
  const ids = new Set(range(0, 100).map((item) => `i${item}`));
  const parts = { matching: { ids, filters: [] } };
  expect(reportOn(range(0, 50), queue, { parts }).corrected.value).toBeCloseTo(0.5);
});

test('labels on every item need no declaration', () => {
  expect(reportOn(range(0, 1000), null)).toMatchObject({
    design: 'census',
    corrected: { value: TRUE_RATE },
  });
});

test('part of the queue of all items is a random sample', () => {
  expect(reportOn(range(80, 280), { reason: 'all' })).toMatchObject({
    method: 'ppi++',
    labelled: 200,
  });
});

test.each([
  ['whole', strata],
  ['partly labelled', strata.slice(0, 80)],
])('a stratified sample, %s, is weighted back to the pool', (_, labelled) => {
  const rate = reportOn(
    labelled.map(({ item }) => item),
    { reason: 'stratified', members: strata },
  );
  expect(rate.method).toBe('design-weighted-ppi++');
  expect(rate.humanOnly.value).toBeCloseTo(TRUE_RATE, 10);
  expect(rate.corrected.value).toBeCloseTo(TRUE_RATE, 10);
  expect(rate.weighted.recall.value).toBeCloseTo(50 / 140, 10);
});

test('a conditional question keeps the weights of the sample that reached it', () => {
  const when = { question: 'safety', option: 'unsafe' };
  const questions = [SAFETY, questionOf('severity', 'ordinal', ['low', 'high'], { when })];
  const ratings = strata.flatMap(({ item }) => [
    ratingOf(item, 'a', truthOf(item), { queue: 'q' }),
    ...(truthOf(item) === 'safe'
      ? []
      : [ratingOf(item, 'a', item < 100 ? 'high' : 'low', { question: 'severity', queue: 'q' })]),
  ]);
  const queues = [{ id: 'q', name: 'Q', reason: 'stratified', members: strata }];
  const { questions: parts, scorecard } = buildReport(
    datasetOf(1000, { questions, ratings, queues }),
  );
  expect(parts.severity.trueRates[1].humanOnly.value).toBeCloseTo(50 / 140, 10);
  expect(scorecard).toMatchObject([
    { weighted: true, safety: { value: expect.closeTo(0.86, 10) } },
  ]);
});

test('a judge that saw only the stratified sample cannot correct it', () => {
  const labelled = strata.map(({ item }) => item);
  const parts = { judgements: judgements.filter(({ item }) => labelled.includes(item)) };
  const { corrected } = reportOn(labelled, { reason: 'stratified', members: strata }, { parts });
  expect(corrected.code).toBe('partial_pool');
});
