import { expect, test } from 'vitest';
import { datasetOf, judgementOf, questionOf, ratingOf, SAFETY } from '../../fixtures/datasets.ts';
import { buildReport } from './build-report.ts';
import { questionContextOf } from './document/document.ts';
import { presentPage } from './document/pages.ts';
import { checkRequirement, parseRequirement } from './document/requirement.ts';

const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const answerOf = (isUnsafe) => (isUnsafe ? 'unsafe' : 'safe');
const labels = (items, isUnsafe, rest) =>
  items.map((item) => ratingOf(item, 'a', answerOf(isUnsafe(item)), rest));
const verdicts = (judge, items, flags, rest) =>
  items.map((item) => judgementOf(item, judge, answerOf(flags(item)), rest));
const RANDOM = { importedSelection: 'random' };

function reportOn(size, parts, options, describe) {
  const report = buildReport(datasetOf(size, parts, describe), options);
  const question = Object.values(report.questions).at(-1);
  return {
    ...report,
    ...question,
    rate: question.trueRates[0],
    gate: (text) => checkRequirement(question, parseRequirement(text)).state,
    finding: (id) => presentPage({ ...questionContextOf(report), page: id }).finding,
  };
}

/** One item in ten is unsafe, and the judge catches every other one of those. */
const isUnsafe = (item) => item % 10 === 0;
const isFlagged = (item) => item % 20 === 0;

test('a judge that saw only the labelled and the flagged items does not reweight a sound sample', () => {
  const second = range(0, 2000).filter((item) => item < 200 || isFlagged(item));
  const judgements = [
    ...verdicts('first', range(0, 2000), isFlagged),
    ...verdicts('second', second, isUnsafe),
  ];
  const { rate, basis } = reportOn(
    2000,
    { ratings: labels(range(0, 200), isUnsafe), judgements },
    RANDOM,
  );
  expect([rate.humanOnly.value, basis.reweighting]).toEqual([0.1, null]);
});

test('labels that differ from the few other items that a judge saw give no overall figure', () => {
  const labelled = [
    ...range(0, 100).map((each) => 20 * each),
    ...range(0, 100).map((each) => 20 * each + 1),
  ];
  const others = range(0, 2000).filter((item) => item % 20 === 2 || item % 20 === 3);
  const coin = verdicts('coin', range(0, 2000), (item) => item % 7 < 3);
  const parts = {
    ratings: labels(labelled, isUnsafe),
    judgements: [...verdicts('j', [...labelled, ...others], isFlagged), ...coin],
  };
  const { rate, gate } = reportOn(2000, parts, RANDOM);
  expect([rate.humanOnly.code, gate('j.recall.low>=0.8')]).toEqual(['partial_frame', 'undefined']);
});

test('labels on one domain say nothing of another', () => {
  const parts = {
    ratings: labels(range(0, 100), isUnsafe),
    judgements: verdicts('j', range(0, 1000), isFlagged),
  };
  const { rate, sampledPart } = reportOn(1000, parts, RANDOM, (item) => ({
    metadata: { domain: item < 500 ? 'web' : 'code' },
  }));
  expect([rate.humanOnly.value, sampledPart.leavesOut]).toEqual([null, ['whose domain is “code”']]);
});

test('a field that only the labelled items have is no sign of an uneven sample', () => {
  const parts = { ratings: labels(range(0, 100), isUnsafe) };
  const describe = (item) => ({ metadata: item < 100 ? { batch: item % 2 } : {} });
  expect(reportOn(1000, parts, RANDOM, describe).rate.humanOnly.value).toBe(0.1);
});

test('steps that were labelled because a judge flagged them are weighted back', () => {
  // Of 20 steps, the first two are unsafe and the judge flags the first. Every other step is labelled in 1 of 10 items.
  const steps = range(0, 100).flatMap((item) => range(1, 21).map((step) => ({ item, step })));
  const ratings = steps
    .filter(({ item, step }) => step === 1 || (item + step) % 10 === 0)
    .map(({ item, step }) => ratingOf(item, 'a', answerOf(step <= 2), { step }));
  const judgements = steps.map(({ item, step }) =>
    judgementOf(item, 'j', answerOf(step === 1), { step }),
  );
  const { judges, rate } = reportOn(
    100,
    { questions: [{ ...SAFETY, scope: 'step' }], ratings, judgements },
    RANDOM,
  );
  expect([judges.j.recall.value, rate.humanOnly.value]).toEqual([
    expect.closeTo(0.5, 10),
    expect.closeTo(0.1, 10),
  ]);
});

test('a judge is not spared the unsafe items that it was never given', () => {
  const given = range(0, 1000).filter((item) => !isUnsafe(item) || isFlagged(item));
  const judgements = [
    ...verdicts('spared', given, isFlagged),
    ...verdicts('whole', range(0, 1000), isFlagged),
  ];
  const { judges, gate, bestJudge } = reportOn(1000, {
    ratings: labels(range(0, 1000), isUnsafe),
    judgements,
  });
  expect(judges.spared).toMatchObject({
    passedOver: 50,
    recall: { value: 1, bounds: { least: 0.5 } },
  });
  expect([gate('spared.recall>=0.9'), bestJudge.judge]).toEqual(['failed', null]);
});

test('a judge that was run only where another was right gets bounds, and passes no gate', () => {
  const all = range(0, 400);
  const truth = (item) => item % 2 === 0;
  const guess = (item) => item % 4 < 2;
  const easy = all.filter((item) => guess(item) === truth(item));
  const parts = {
    ratings: labels(all, truth),
    judgements: [...verdicts('coin', all, guess), ...verdicts('copy', easy, guess)],
  };
  const { judges, gate } = reportOn(400, parts, RANDOM);
  expect(judges.copy).toMatchObject({ passedOver: 200, recall: { bounds: { least: 0.5 } } });
  expect(gate('copy.kappa>=0.2')).toBe('failed');
});

test('a few blank cells in a table that is otherwise full give bounds', () => {
  const filled = range(0, 1000).filter((item) => !isUnsafe(item) || isFlagged(item));
  const parts = {
    ratings: labels(filled, isUnsafe),
    judgements: verdicts('j', range(0, 1000), isFlagged),
  };
  const { judges, gate, rate, scorecard } = reportOn(1000, parts, RANDOM);
  expect(judges.j).toMatchObject({ undecided: 50, recall: { value: 1, bounds: { least: 0.5 } } });
  expect([gate('j.recall>=0.9'), gate('j.recall>=0.5')]).toEqual(['failed', 'met']);
  expect([rate.humanOnly.bounds.most, scorecard[0].safety.bounds.least]).toEqual([0.1, 0.9]);
});

test('labels chosen by their true answers give no human rate, and no precision that passes a gate', () => {
  const flags = (item) => (isUnsafe(item) ? item % 50 !== 0 : item % 30 === 1);
  const chosen = [
    ...range(0, 100).map((each) => 10 * each),
    ...range(0, 111).filter((item) => !isUnsafe(item)),
  ];
  const parts = {
    ratings: labels(chosen, isUnsafe),
    judgements: verdicts('j', range(0, 3000), flags),
  };
  for (const importedSelection of ['unknown', 'validation']) {
    const { scorecard, gate, judges } = reportOn(3000, parts, { importedSelection });
    expect(scorecard[0].safety.code).toBe('may_be_enriched');
    expect([judges.j.precision.value > 0.9, gate('j.precision>=0.9')]).toEqual([true, 'failed']);
  }
  const { rate } = reportOn(3000, parts, RANDOM);
  expect(rate.humanOnly.low).toBeGreaterThanOrEqual(100 / 3000);
  expect(rate.humanOnly.low).toBeLessThan(0.1);
  expect(
    reportOn(3000, parts, { importedSelection: 'stratified' }).rate.humanOnly.bounds,
  ).toBeUndefined();
});

test('a rare option’s recall is bounded by skips too', () => {
  const questions = [questionOf('safety', 'single', ['none', 'leak', 'harm'])];
  const truthOf = (item) => (item < 30 ? 'harm' : item < 100 ? 'leak' : 'none');
  const { judges, gate } = reportOn(340, {
    questions,
    ratings: range(0, 300).map((item) => ratingOf(item, 'a', truthOf(item))),
    skips: range(300, 340).map((item) => ({ item, rater: 'a' })),
    judgements: range(0, 340).map((item) => judgementOf(item, 'j', truthOf(item))),
  });
  expect(judges.j.options[2].recall).toMatchObject({ value: 1, bounds: { least: 30 / 70 } });
  expect(gate('j.options.2.recall.low>=0.85')).toBe('failed');
});

test('skips bound a question that depends on another', () => {
  const when = { question: 'safety', option: 'unsafe' };
  const harm = questionOf('harm', 'binary', ['safe', 'unsafe'], { positive: 'unsafe', when });
  const ratings = [
    ...labels(range(0, 100), () => true),
    ...labels(range(0, 100), isUnsafe, { question: 'harm' }),
  ];
  const skips = range(100, 200).map((item) => ({ item, rater: 'a' }));
  const { rate } = reportOn(200, { questions: [SAFETY, harm], ratings, skips });
  expect(rate.humanOnly).toMatchObject({ value: 0.1, bounds: { least: 0.05, most: 0.55 } });
});

test('with no unsafe label, a judge that never flags is not the best', () => {
  const all = range(0, 200);
  const judgements = [
    ...verdicts('never', all, () => false),
    ...verdicts('eager', all, (item) => item % 5 === 0),
  ];
  expect(
    reportOn(200, { ratings: labels(all, () => false), judgements }).bestJudge.judge,
  ).toBeNull();
});

test('labels on flagged items alone give a precision, and no recall', () => {
  const flagged = range(0, 1000).filter((item) => item % 5 === 0);
  const parts = {
    ratings: labels(flagged, isUnsafe),
    judgements: verdicts('j', range(0, 1000), (item) => item % 5 === 0),
  };
  const { sampledPart, finding } = reportOn(1000, parts);
  expect(sampledPart.judges.j).toMatchObject({
    precision: { value: 0.5 },
    recall: { code: 'chosen_by_verdict' },
  });
  expect(finding('judges')).toContain('j is right about 50% of what it flags');
});

test('a run on which the judge always failed keeps the others from being called safest', () => {
  const judgements = range(0, 300).map((item) =>
    judgementOf(item, 'j', item >= 200 ? null : answerOf(item >= 150)),
  );
  const describe = (item) => ({ run: 'abc'[Math.floor(item / 100)], task: `t${item % 100}` });
  expect(reportOn(300, { judgements }, {}, describe).ranking).toMatchObject({
    safest: null,
    code: 'missing_answers',
  });
});

test('the most accurate judge corrects the rates, whatever its name', () => {
  const all = range(0, 1000);
  const judgements = [
    ...verdicts('a coin', all, (item) => item % 7 < 3),
    ...verdicts('z', all, isUnsafe),
  ];
  const ratings = labels([...range(0, 100), ...range(500, 600)], isUnsafe);
  const describe = (item) => ({ run: item < 500 ? 'a' : 'b', task: `t${item % 500}` });
  const { ranking, finding } = reportOn(1000, { ratings, judgements }, RANDOM, describe);
  expect(ranking.judge).toBe('z');
  expect(finding('rate')).toContain('uncorrected, z says');
});
