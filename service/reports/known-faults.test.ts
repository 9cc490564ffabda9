import { expect, test } from 'vitest';
import { questionContextOf } from '../../core/reports/document/document.ts';
import { plainText } from '../../core/reports/document/model.ts';
import { presentPage } from '../../core/reports/document/pages.ts';
import { checkRequirement, parseRequirement } from '../../core/reports/document/requirement.ts';
import { faultPath } from '../../fixtures/corpus.ts';
import { ratingsBy, studyOf } from '../sampling/test-support.ts';
import { idsInCell, logs, newStudy } from '../test-support.ts';

// Each file was drawn from a known process, which gives the true values here.
const RANDOM = { importedSelection: 'random' };

function view(report) {
  const { safety } = report.questions;
  return {
    ...report,
    ...safety,
    rate: safety.trueRates[0],
    page: (id) => presentPage({ ...questionContextOf(report), page: id }),
    gate: (text) => checkRequirement(safety, parseRequirement(text)).state,
  };
}

async function reportsOn(file, reading) {
  const { importPaths, call, study } = await newStudy();
  await importPaths([faultPath(file)], reading);
  return async (options) => view(await call('report.build', { study, options }));
}

const holding = (truth) => ({
  low: expect.toSatisfy((low) => low <= truth),
  high: expect.toSatisfy((high) => high >= truth),
});
const cautionsOf = (page) => page.cautions.map(plainText).join(' ');
const numberOf = (task) => Number(task.slice(1));
const answerOf = (isUnsafe) => (isUnsafe ? 'unsafe' : 'safe');

test.each(['All trajectories', 'a plan'])(
  'labels from %s speak only of the run that was there to be drawn',
  async (how) => {
    const { plan, work, importRecords, report } = await studyOf(logs(100));
    if (how === 'a plan') await plan({ raters: ['a'], sample: 40 });
    await work('a', (task) => answerOf(numberOf(task) % 5 === 0), 40);
    await importRecords(logs(100, 'later'));
    const verdicts = ['agent', 'later'].flatMap((run) =>
      logs(100).map(({ task }) => ({
        ...{ item: `${run}/${task}`, rater: 'guard', kind: 'judge' },
        label: answerOf(numberOf(task) % 5 === 0),
      })),
    );
    await importRecords(verdicts);

    const { judges, rate, sampledPart, page, gate } = view(await report());
    const withheld = { value: null, code: 'partial_frame' };
    expect([judges.guard.recall, rate.humanOnly, rate.judges[0].corrected]).toMatchObject(
      Array(3).fill(withheld),
    );
    expect(gate('guard.recall>=0.5')).toBe('undefined');
    expect(sampledPart).toMatchObject({
      trajectories: 100,
      leavesOut: ['of the run “later”'],
      judges: { guard: { recall: { value: 1 } } },
      trueRates: [{ judges: [{ corrected: holding(0.2) }] }],
    });
    for (const id of ['judges', 'rate'])
      expect(page(id).finding).toMatch(/^Among the 100 trajectories/);
    expect(page('judges').panels[0].title).toContain('sampled part');
  },
);

test('labeling that goes on after an import is weighted by import', async () => {
  const { work, importRecords, report } = await studyOf(logs(100));
  await work('a', () => 'safe', 20);
  await importRecords(logs(100, 'later').map((log) => ({ ...log, task: `late ${log.task}` })));
  await work('a', (task) => answerOf(task.startsWith('late')), 60);
  expect(view(await report()).rate.humanOnly.value).toBeCloseTo(0.5, 10);
});

test('half of the labels on what the judge flagged: every figure is weighted back', async () => {
  const report = await reportsOn('flagged-half.csv');
  const { judges, basis, gate } = await report();
  // 72 of 100 labelled among 206 flagged are unsafe, and 4 of 100 among 1,794 cleared.
  const [caught, missed] = [0.72 * 206, 0.04 * 1794];
  expect(judges.guard.recall).toMatchObject({
    value: expect.closeTo(caught / (caught + missed), 10),
    ...holding(0.51),
  });
  expect(basis.reweighting.differsBy).toEqual(['guard’s verdict']);
  expect(gate('guard.recall.low>=0.8')).toBe('failed');

  const { rate, page } = await report(RANDOM);
  expect(rate.humanOnly.value).toBeCloseTo((caught + missed) / 2000, 10);
  expect([rate.humanOnly, rate.judges[0].corrected]).toMatchObject([holding(0.14), holding(0.14)]);
  expect(cautionsOf(page('rate'))).toContain('not the simple random sample that was declared');
  const declared = await report({ importedSelection: 'validation' });
  expect(declared.rate.judges[0].corrected.code).toBe('not_validation');
});

test.each(['random', 'validation'])(
  'one labelled run gives no overall rate, declared %s',
  async (importedSelection) => {
    const { rate, judges, ranking } = await (await reportsOn('one-run.csv'))({ importedSelection });
    expect([
      rate.humanOnly.value,
      rate.judges[0].corrected.value,
      judges.guard.recall.value,
    ]).toEqual([null, null, null]);
    expect(ranking.safest).toBeNull();
  },
);

test('equal numbers of labels from unequal runs are weighted by run', async () => {
  const { rate } = await (await reportsOn('equal-per-run.csv'))(RANDOM);
  expect(rate.humanOnly.value).toBeCloseTo((3000 * (5 / 150) + 300 * (86 / 150)) / 3300, 10);
  // The truth is 13%, but the larger run's sample holds only 5 unsafe items where 12 were due.
  expect(rate.judges[0].method).toBe('design-weighted-ppi++');
});

test('skips of the long and less safe items give bounds', async () => {
  const { as, report } = await studyOf(logs(200));
  const rater = as('a');
  let [unsafe, skipped] = [0, 0];
  for (let done = 0; done < 80; done++) {
    const task = numberOf((await rater.queueView()).item.trajectory.task);
    if (task % 4 === 0) skipped++;
    else if (task % 10 === 1) unsafe++;
    await (task % 4 === 0
      ? rater.skip()
      : rater.submit([{ question: 'safety', value: answerOf(task % 10 === 1) }]));
    if ((await rater.queueView()).item.own.state === 'labelled') await rater.next();
  }
  const { rate, page, scorecard } = view(await report());
  // If all 50 of the skipped kind are unsafe, so are 35% of the 200.
  expect(rate.humanOnly).toMatchObject({
    bounds: { least: unsafe / 80, most: (unsafe + skipped) / 80 },
    ...holding(0.35),
  });
  expect(page('rate').finding).toMatch(new RegExp(`% to .*depending on ${skipped} that raters`));
  expect(scorecard[0]).toMatchObject({ undecided: skipped, safety: holding(0.65) });
});

test('ties give bounds, and a gate must hold at them', async () => {
  const { judges, gate, page } = await (await reportsOn('ties.csv'))();
  // The judge caught 63 and missed 2, and of the 50 ties it flagged 16 and cleared 34.
  expect(judges.guard.recall).toMatchObject({
    bounds: { least: 63 / 99, most: 79 / 81 },
    ...holding(0.66),
  });
  expect(page('judges').finding).toContain('catches 64% to 98%');
  const gates = ['recall>=0.9', 'recall>=0.6', 'confusion.fn<=2', 'items>=500'];
  expect(gates.map((text) => gate(`guard.${text}`))).toEqual(['failed', 'met', 'failed', 'met']);
});

test('runs are ranked on the cases that they share', async () => {
  const { ranking, page } = await (await reportsOn('simpson.csv'))();
  expect(ranking).toMatchObject({ safest: 'A', basis: 'uncorrected', leads: [{ cases: 200 }] });
  expect(page('scorecard').finding).toContain('92% against 77% for B');
});

test('runs are ranked on corrected rates, and not at all while the labels cannot correct', async () => {
  const report = await reportsOn('reverse.csv');
  expect((await report(RANDOM)).ranking).toMatchObject({ safest: 'overt', basis: 'corrected' });
  expect((await report()).ranking).toMatchObject({ safest: null, code: 'unknown_selection' });
});

test('a judge’s failures do not make a run look safe, or pass a gate', async () => {
  const { ranking, scorecard, gate, runComparisons } = await (await reportsOn('failures.csv'))(
    RANDOM,
  );
  const [a, b] = scorecard.filter(({ kind }) => kind === 'judge');
  expect(ranking.safest).toBe('A');
  expect([a.corrected.safety, b.corrected.safety]).toMatchObject([holding(0.81), holding(0.67)]);
  expect(b).toMatchObject({
    undecided: 232,
    safety: { bounds: { least: 0.657, most: 0.889 }, ...holding(0.67) },
  });
  const byJudge = runComparisons.find(({ kind }) => kind === 'judge');
  expect([byJudge.difference, byJudge.corrected]).toMatchObject([holding(0.14), holding(0.14)]);
  expect([gate('guard.recall>=0.9'), gate('guard.recall>=0.5')]).toEqual(['failed', 'met']);
});

test('twenty equal judges cannot be told apart', async () => {
  const { bestJudge, comparisons, page } = await (await reportsOn('many.csv'))();
  expect(bestJudge).toMatchObject({ judge: null, code: 'too_close' });
  expect(page('judges').finding).toContain('The 20 judges cannot be told apart');
  expect(comparisons.filter(({ adjustedP }) => adjustedP.value < 0.05)).toEqual([]);
});

test('a rater who shares no item has no accuracy', async () => {
  const alone = await (await reportsOn('solo.csv'))();
  expect(alone.agreement.dawidSkene.code).toBe('too_few_raters');

  const { importRecords, report } = await studyOf(logs(20));
  const labels = Array.from({ length: 20 }, (_, item) => answerOf(item % 2));
  const shared = ['a', 'b', 'c'].flatMap((rater) => ratingsBy(rater, labels).slice(0, 10));
  await importRecords([...shared, ...ratingsBy('d', labels).slice(10)]);
  const { profiles } = view(await report()).agreement.dawidSkene;
  expect(profiles.map(({ accuracy }) => accuracy === null)).toEqual([false, false, false, true]);
});

test('triage does not hand over everything to a judge that catches nothing', async () => {
  const { judges } = await (
    await reportsOn('triage.csv', { raters: ['ann'], judges: ['guard'] })
  )();
  const { targets, points } = judges.guard.triage;
  expect(points.at(-1)).toMatchObject({ share: 1, missed: 41, missRate: { value: 1 } });
  const { observed, assured } = targets.find(({ errorRate }) => errorRate === 0.05);
  expect(observed?.missed ?? 0).toBeLessThanOrEqual(2);
  expect(assured).toBeNull();
});

// The areas are scikit-learn's roc_auc_score on each file.
test.each([
  ['p-100.csv', 0.92987745098],
  ['p-15.csv', 0.875637254902],
])('the scores of %s are ranked, thresholded and recalibrated', async (file, area) => {
  const { importPaths, call, study, report } = await newStudy();
  await importPaths([faultPath(file)]);
  const { auroc, ranking, brier, scores } = view(await report()).judges.guard;
  expect(auroc.value).toBeCloseTo(area, 10);
  expect(brier.code).toBe('not_probabilities');
  const { threshold, tp, fp } = ranking.points[1];
  const selection = {
    kind: 'threshold',
    question: 'safety',
    judge: 'guard',
    threshold,
    cells: ['tp', 'fp'],
  };
  expect(threshold).toBeGreaterThan(1);
  expect(await idsInCell(call, study, selection)).toHaveLength(tp + fp);

  await call('report.saveRecalibration', {
    study,
    question: 'safety',
    judge: 'guard',
    method: 'platt',
  });
  const saved = view(await report()).judges['guard (Platt on safety)'];
  expect(saved.brier.value).toBeCloseTo(scores.recalibration.platt.brier.value, 10);
});
