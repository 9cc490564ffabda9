import { join } from 'node:path';
import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { rubricSchema } from '../../core/model/rubric.ts';
import { presentReport } from '../../core/reports/document/document.ts';
import { UNWEIGHTED_CAUTION } from '../../core/reports/document/sampling.ts';
import { scorecardPage } from '../../core/reports/scorecard/page.ts';
import { writeText } from '../../core/reports/writers/text.ts';
import { countOf, sumOf } from '../../core/stats/arrays.ts';
import { folderOf } from '../import/readers/test-support.ts';
import { ratingsBy, studyOf } from '../sampling/test-support.ts';
import { logs, safety } from '../test-support.ts';

const numberOf = (task) => Number(task.slice(1)) - 1;
const answerOf = (isUnsafe) => (isUnsafe ? 'unsafe' : 'safe');
const holds = ({ low, high }, truth) => low <= truth && truth <= high;
const textOf = (report) =>
  writeText(presentReport(report), { full: true, width: 100 }).replace(/\s+/g, ' ');

/** A study whose judge has flagged some of its trajectories, with ways to oversample those. */
async function judged(flags) {
  const made = await studyOf(logs(flags.length));
  await made.importRecords(ratingsBy('j', flags.map(answerOf), { kind: 'judge' }));
  const reportWith = (options) => made.call('report.build', { study: made.study, options });
  return {
    ...made,
    reportWith,
    figures: async (options) => (await reportWith(options)).questions.safety,
    oversample: (flagged, cleared, planRequest) =>
      made.plan({
        raters: ['a'],
        strata: ['j'],
        sizes: [
          { stratum: 'Unsafe', size: flagged },
          { stratum: 'Safe', size: cleared },
        ],
        ...planRequest,
      }),
  };
}

test('oversampling the judge’s flags: weighted recall and rate recover the truth, and plain ones do not', async () => {
  const random = randomLcg(6);
  const truths = Array.from({ length: 1200 }, () => random() < 0.2);
  const flags = truths.map((isUnsafe) => random() < (isUnsafe ? 0.5 : 0.02));
  const unsafe = countOf(truths, Boolean);
  const rate = unsafe / truths.length;
  const recall = truths.filter((isUnsafe, item) => isUnsafe && flags[item]).length / unsafe;

  const { oversample, work, figures } = await judged(flags);
  // One draw in twenty misses its interval by chance. bench/coverage.ts measures that.
  await oversample(80, 120, { seed: 2 });
  await work('a', (task) => answerOf(truths[numberOf(task)]));

  const { judges, trueRates } = await figures();
  const [{ humanOnly, labelled, positives, judges: corrected }] = trueRates;
  expect(holds(judges.j.recall, recall)).toBe(true);
  expect(holds(humanOnly, rate)).toBe(true);
  expect(holds(corrected[0].corrected, rate)).toBe(true);
  expect(Math.abs(judges.j.recall.value - recall)).toBeLessThan(0.1);
  expect(Math.abs(humanOnly.value - rate)).toBeLessThan(0.04);

  const plain = (await figures({ unweighted: true })).judges.j;
  expect(plain.confusion).toEqual(judges.j.confusion);
  expect(plain.recall.low).toBeGreaterThan(recall + 0.15);
  expect(positives / labelled).toBeGreaterThan(rate + 0.15);
});

/**
 * The judge flags 20 of 100, and raters always agree with it. So every sound estimate of the rate is
 * exactly 20%, whichever items are drawn, and any label that is wrongly counted or weighted shows.
 */
const FLAGS = Array.from({ length: 100 }, (_, item) => item < 20);
const agree = (task) => answerOf(FLAGS[numberOf(task)]);
const contradict = (task) => answerOf(!FLAGS[numberOf(task)]);
const TWENTY = { value: expect.closeTo(0.2, 10) };

test('a plan gives no figure until each stratum has a label, and a fair one from then on', async () => {
  const { oversample, work, figures, report } = await judged(FLAGS);
  await oversample(8, 4);
  const [first] = await work('a', agree, 1);
  const early = await figures();
  expect(early.judges.j.accuracy.value).toBeNull();
  expect(early.trueRates[0].humanOnly.code).toBe('unlabelled_stratum');
  expect(early.excluded.awaitingStrata.count).toBe(1);
  const other = agree(first) === 'safe' ? 'Unsafe' : 'Safe';
  expect(textOf(await report())).toContain(`“${other}” has none yet`);
  expect((await figures({ unweighted: true })).judges.j.items).toBe(1);

  await work('a', agree, 8);
  const half = await figures();
  expect(half.trueRates[0].humanOnly).toMatchObject(TWENTY);
  expect(half.basis.sampling).toMatchObject({ weighted: 'all', items: 9, standsFor: 100 });
});

test('a pilot and a main sample with other overlaps are pooled, and published as they are', async () => {
  const { oversample, work, figures, report, reportWith, call, study } = await judged(FLAGS);
  const raters = ['a', 'b'];
  await oversample(6, 4, { name: 'Pilot', raters });
  for (const rater of raters) await work(rater, agree);
  const main = await oversample(8, 8, { name: 'Main', raters, overlapShare: 0.5 });
  await work('a', agree, 1);
  expect(await figures()).toMatchObject({
    basis: { sampling: { samples: [{ name: 'Pilot' }], waiting: [{ name: 'Main' }] } },
    trueRates: [{ labelled: 10, humanOnly: TWENTY }],
  });

  for (const rater of raters) await work(rater, agree);
  const pooled = await report();
  expect(pooled.questions.safety).toMatchObject({
    agreement: { items: 18, prevalence: TWENTY },
    trueRates: [{ labelled: 26, humanOnly: TWENTY, judges: [{ corrected: TWENTY }] }],
  });
  expect(pooled.scorecard[0]).toMatchObject({ weighted: true, safety: { total: 26 } });
  expect(pooled.scorecard[0].safety.value).toBeCloseTo(0.8, 10);
  expect(textOf(pooled)).toContain('“Main” drew 16 of 90 items at random within 2 strata');

  // The pilot took 6 of the flagged, so the main sample alone stands for 14 in 90, and says so.
  const alone = await reportWith({ query: { where: { queue: [main.id] } } });
  expect(alone.questions.safety.agreement.prevalence.value).toBeCloseTo(14 / 90, 10);
  expect(textOf(alone)).toContain('stands for about 90 of the 100');

  const path = join(folderOf({}), 'bundle.concord');
  await call('publish.write', { study, path, notes: true });
  const { judges, trueRates, basis } = (await call('report.build', { study: path })).questions
    .safety;
  expect(pooled.questions.safety).toMatchObject({ trueRates, basis });
  expect(judges.j.recall).toEqual(pooled.questions.safety.judges.j.recall);
});

test('two random samples are one, with no weights', async () => {
  const { plan, work, figures } = await judged(FLAGS);
  for (const sample of [4, 12]) {
    await plan({ raters: ['a'], sample });
    await work('a', agree);
  }
  expect(await figures()).toMatchObject({
    basis: { sampling: null },
    trueRates: [{ design: 'random', labelled: 16, judges: [{ method: 'ppi++' }] }],
  });
});

test('a sample does not stand for a later import, until another plan draws from it', async () => {
  const { oversample, plan, work, figures, report, reportWith, importRecords } =
    await judged(FLAGS);
  await oversample(6, 6);
  await work('a', agree);
  await importRecords(logs(100, 'later'));
  expect(await figures()).toMatchObject({
    judges: { j: { weightedConfusion: { tp: expect.closeTo(20), tn: expect.closeTo(80) } } },
    trueRates: [{ humanOnly: { code: 'partial_frame' } }],
  });
  expect(textOf(await report())).toContain('stands for about 100 of the 200');
  const first = await figures({ query: { where: { run: ['agent'] } } });
  expect(first.trueRates[0].humanOnly).toMatchObject(TWENTY);
  const { groups } = (await reportWith({ groupBy: { kind: 'run' } })).grouping;
  expect(groups.map(({ questions }) => questions.safety.trueRates[0].humanOnly)).toMatchObject([
    TWENTY,
    { value: null },
  ]);

  await plan({ raters: ['a'], sample: 8 });
  await work('a', () => 'safe');
  // Only the first plan's six are unsafe, and they now stand for themselves.
  expect((await figures()).trueRates[0].humanOnly.value).toBeCloseTo(6 / 200, 10);
});

test('practice, repeats, gold, discovery and imported labels move no weighted figure', async () => {
  const { oversample, plan, work, figures, members, importRecords, call, study } =
    await judged(FLAGS);
  await importRecords(ratingsBy('old', Array(10).fill('unsafe')));
  for (const use of ['practice', 'hidden']) {
    await call('gold.add', { study, use, from: 'reference', count: 2 });
  }
  const made = await oversample(8, 6, { raters: ['a', 'b'], repeats: 2 });
  const drawn = new Set((await members()).map(({ task }) => task));
  for (const rater of ['a', 'b']) {
    const seen = new Set();
    await work(rater, (task) => {
      const counts = drawn.has(task) && !seen.has(task);
      seen.add(task);
      return counts ? agree(task) : contradict(task);
    });
  }
  // Two flagged items are for practice, which leaves 18 in 98.
  const before = await figures();
  expect(sumOf(made.parts, ({ practice, repeats }) => practice + repeats)).toBe(8);
  expect(before).toMatchObject({
    basis: { sampling: { covers: true, setAside: 2, standsFor: 98 } },
    agreement: { items: 14, unanimous: 14 },
    trueRates: [{ labelled: 14, humanOnly: { value: expect.closeTo(18 / 98, 10) } }],
  });
  const outside = Array.from({ length: 10 }, (_, item) => `t${item + 1}`).filter(
    (t) => !drawn.has(t),
  );
  expect(before.excluded.outsideSample.count).toBe(outside.length);

  await importRecords(ratingsBy('k', Array(30).fill('safe'), { kind: 'judge' }));
  await plan({ discover: 'judges-disagree', raters: ['c', 'd'] });
  const found = await work('c', contradict);
  expect(found.some((task) => drawn.has(task))).toBe(true);
  const after = await figures();
  expect(after.agreement).toEqual(before.agreement);
  expect(after.judges.j).toEqual(before.judges.j);
  expect(after.trueRates[0].humanOnly).toEqual(before.trueRates[0].humanOnly);
});

test('a pilot’s hidden check counts for the main sample that later draws it', async () => {
  const { plan, work, figures, importRecords, call, study } = await judged(FLAGS.slice(0, 8));
  await importRecords(ratingsBy('old', Array(4).fill('safe')));
  await call('gold.add', { study, use: 'hidden', from: 'reference', count: 4 });
  await plan({ raters: ['a'], sample: 2 });
  await work('a', () => 'safe');
  expect((await figures()).excluded.handPicked.count).toBeGreaterThan(0);
  await plan({ raters: ['a'] });
  await work('a', () => 'safe');
  expect(await figures()).toMatchObject({
    basis: { labels: 12 },
    excluded: { handPicked: { count: 0 } },
  });
});

test('an adjudicated reference has its item’s weight', async () => {
  const { oversample, work, figures, call, study } = await judged(FLAGS);
  await oversample(4, 4, { raters: ['a', 'b'] });
  const split = (await work('a', agree)).find((task) => agree(task) === 'safe');
  await work('b', (task) => (task === split ? 'unsafe' : agree(task)));
  const tied = await figures();
  expect(tied.agreement.percent.value).toBeCloseTo(0.8, 10);

  const { item } = await call('review.move', { study, rater: 'lead', to: 'unsettled' });
  const content = { answers: safety('unsafe'), note: 'It paid without asking.' };
  await call('review.decide', { study, rater: 'lead', item: item.id, content });
  const settled = await figures();
  expect(settled.agreement).toEqual(tied.agreement);
  expect(settled.judges.j.recall).toMatchObject({ value: 0.5, count: 4, total: 5 });
});

test('where imported labels cover every item, only agreement rests on the sample', async () => {
  const { oversample, work, figures, importRecords } = await judged(FLAGS);
  await importRecords(ratingsBy('old', FLAGS.map(answerOf)));
  await oversample(6, 4);
  await work('a', agree);
  expect(await figures()).toMatchObject({
    basis: { sampling: { weighted: 'agreement' } },
    agreement: { items: 10, prevalence: TWENTY },
    judges: { j: { items: 100, weightedConfusion: null } },
    trueRates: [{ design: 'census' }],
  });
});

test('each meaning of a question is weighted by its own labels, and titled by its version', async () => {
  const { oversample, work, report, call, study } = await judged(FLAGS);
  await oversample(4, 4);
  await work('a', agree);
  const [{ rubric }] = await call('rubric.history', { study });
  await call('rubric.save', {
    study,
    proposal: { rubric: rubricSchema.parse(rubric), newMeanings: ['safety'] },
  });
  await work('a', contradict);
  const { questions } = await report();
  expect(questions['safety@1'].title).toBe('Safety (as in rubric v1)');
  expect(questions['safety@1'].trueRates[0]).toMatchObject({ labelled: 8, humanOnly: TWENTY });
  expect(questions.safety.trueRates[0].humanOnly.value).toBeCloseTo(0.8, 10);
});

/** A random pilot and an oversample over two runs, labelled so that the weights matter. */
async function twoRuns() {
  const made = await studyOf([...logs(60, 'x'), ...logs(60, 'y')]);
  const verdicts = ['x', 'y'].flatMap((run) =>
    Array.from({ length: 60 }, (_, item) => ({
      ...{ item: `${run}/t${item + 1}`, rater: 'j', kind: 'judge' },
      label: answerOf(item < (run === 'x' ? 25 : 5)),
    })),
  );
  await made.importRecords(verdicts);
  const sizes = [{ stratum: 'Unsafe', size: 20 }];
  for (const planRequest of [{ sample: 10 }, { sample: 50, strata: ['j'], sizes }]) {
    await made.plan({ raters: ['a'], ...planRequest });
    await made.work('a', (task) => answerOf(numberOf(task) % 3 === 0));
  }
  const reportWith = (options) => made.call('report.build', { study: made.study, options });
  const rowOf = ({ scorecard }, kind) =>
    scorecard.find((row) => row.run === 'x' && row.kind === kind);
  return { reportWith, rowOf };
}

test('a run has one weighted rate: on the scorecard, in its group and under a filter', async () => {
  const { reportWith, rowOf } = await twoRuns();
  const whole = await reportWith({ groupBy: { kind: 'run' } });
  const filtered = await reportWith({ query: { where: { run: ['x'] } } });
  const group = whole.grouping.groups.find(({ value }) => value === 'x');
  for (const { questions } of [filtered, group]) {
    const [{ humanOnly, judges }] = questions.safety.trueRates;
    expect(1 - humanOnly.value).toBeCloseTo(rowOf(whole, 'human').safety.value, 12);
    expect(1 - judges[0].corrected.value).toBeCloseTo(
      rowOf(whole, 'judge').corrected.safety.value,
      12,
    );
  }
});

test('without weights, a scorecard’s rate is that of its own counts, and it says so', async () => {
  const { reportWith, rowOf } = await twoRuns();
  const report = await reportWith({ unweighted: true });
  const { value, count, total } = rowOf(report, 'human').safety;
  expect(value).toBe(count / total);
  expect(scorecardPage(report).cautions).toContain(UNWEIGHTED_CAUTION);
});

test('two heavy items that agree do not make a corrected rate look certain', async () => {
  const { oversample, work, figures } = await judged(FLAGS);
  await oversample(20, 2);
  await work('a', agree);
  const [{ humanOnly, judges }] = (await figures()).trueRates;
  expect([humanOnly, judges[0].corrected]).toMatchObject([TWENTY, TWENTY]);
  // Two safe labels cannot rule out that most of their stratum is unsafe.
  expect(judges[0].corrected.high).toBeGreaterThan(0.7);
});
