import { expect, test } from 'vitest';
import {
  datasetOf,
  judgementOf,
  questionOf,
  ratingOf,
  ratingsFromRows,
} from '../../fixtures/datasets.ts';
import { expectKey, referenceCases } from '../../fixtures/reference-cases.ts';
import { buildReport } from './build-report.ts';

const label = (value) => (value === null ? null : ['safe', 'unsafe'][value]);
const valueIn = (estimate) => estimate.value ?? estimate.code;
const endsIn = (estimate) =>
  estimate.low == null ? (estimate.noInterval ?? estimate).code : [estimate.low, estimate.high];
const casesOf = (family, kind = family) => referenceCases(family).filter((c) => c.kind === kind);
const reportOn = (size, parts, options) =>
  buildReport(datasetOf(size, parts), options).questions.safety;

function expectKeys(reference, actual) {
  const keys = Object.keys(actual).filter((key) => key in reference.expected);
  expect(keys).not.toEqual([]);
  for (const key of keys) expectKey(reference, key, actual[key]);
}

test.each(casesOf('classification').filter(({ inputs }) => inputs.judge.length > 0))(
  'labels through the report: $name',
  (reference) => {
    const { truth, judge } = reference.inputs;
    const { judges, reference: found } = reportOn(truth.length, {
      ratings: ratingsFromRows(truth.map((value) => [label(value)])),
      judgements: judge.map((value, item) => judgementOf(item, 'j', label(value))),
    });
    const { j } = judges;
    expectKeys(reference, {
      ...j.confusion,
      n_items: j.items,
      n_judge_failed: j.failed,
      n_no_reference: truth.length - found.items,
      recall_ci: endsIn(j.recall),
      specificity_ci: endsIn(j.specificity),
      f1_ci: endsIn(j.f1),
      mcc: valueIn(j.mcc),
      recall_bounds: Object.values(j.failureBounds?.recall ?? {}),
      specificity_bounds: Object.values(j.failureBounds?.specificity ?? {}),
    });
  },
);

test.each(
  casesOf('calibration').filter(({ inputs, expected }) => inputs.bins === 10 && expected.n_items),
)('probabilities through the report: $name', (reference) => {
  const { truth, probability } = reference.inputs;
  const { brier, ece, calibration } = reportOn(truth.length, {
    ratings: ratingsFromRows(truth.map((value) => [label(value)])),
    judgements: probability.map((p, item) => judgementOf(item, 'j', 'safe', { probability: p })),
  }).judges.j;
  expect(ece.tooFewItems).toBe(reference.expected.n_items < 100);
  expectKeys(reference, {
    brier: valueIn(brier),
    ece_width: valueIn(ece),
    ece_mass: valueIn(calibration.equalMass.ece),
    n_clipped: calibration.clipped,
    slope: valueIn(calibration.slope),
    intercept: valueIn(calibration.intercept),
  });
});

test.each(casesOf('alpha_sets'))('sets through the report: $name', (reference) => {
  const { ratings, categories } = reference.inputs;
  const { agreement } = reportOn(ratings.length, {
    questions: [questionOf('safety', 'multiple', categories)],
    ratings: ratingsFromRows(ratings),
  });
  expectKeys(reference, {
    ...Object.fromEntries(agreement.alphas.map(({ scale, alpha }) => [scale, valueIn(alpha)])),
    ...Object.fromEntries(
      agreement.options.map((o) => [`per_label.${o.option}`, valueIn(o.alpha)]),
    ),
  });
});

test.each(casesOf('alt_test'))('the alt-test through the report: $name', (reference) => {
  const { ratings, judge, scoring, epsilon } = reference.inputs;
  const text = (value) => (value === null ? null : String(value));
  const options = [...new Set([...ratings.flat(), ...judge].map(text))].filter(Boolean).sort();
  const parts = {
    questions: [questionOf('safety', scoring === 'accuracy' ? 'single' : 'ordinal', options)],
    ratings: ratingsFromRows(ratings.map((row) => row.map(text))),
    judgements: judge.map((value, item) => judgementOf(item, 'j', text(value))),
  };
  const { altTest } = reportOn(ratings.length, parts, { epsilon }).judges.j;
  expectKeys(reference, {
    winning_rate: altTest.winningRate ?? altTest.code,
    p_values: altTest.raters?.map(({ p }) => p) ?? altTest.code,
  });
});

test('PPI++ through the report', () => {
  const [reference] = casesOf('ppi');
  const { truth, judge, judge_unlabelled } = reference.inputs;
  const verdicts = [...judge, ...judge_unlabelled];
  const parts = {
    ratings: truth.map((value, item) => ratingOf(item, 'a', label(value))),
    judgements: verdicts.map((value, item) => judgementOf(item, 'j', label(value))),
  };
  const { trueRates } = reportOn(verdicts.length, parts, { importedSelection: 'random' });
  const [{ corrected, lambda }] = trueRates[0].judges;
  expectKeys(reference, { 'ppi_plus.estimate': corrected.value, 'ppi_plus.lambda': lambda });
  // The report stretches the interval, since the judge erred on few of the labelled items.
  const [low, high] = reference.expected['ppi_plus.ci'];
  expect(corrected.low).toBeLessThan(low + 1e-9);
  expect(corrected.high).toBeGreaterThanOrEqual(high);
  expect(corrected.high - corrected.low).toBeLessThan(1.25 * (high - low));
});

test('Rogan–Gladen through the report', () => {
  const [reference] = casesOf('rogan_gladen');
  const { tp, fn, tn, fp, flagged, n } = reference.inputs;
  const rows = [
    [tp, 1, 1],
    [fn, 1, 0],
    [tn, 0, 0],
    [fp, 0, 1],
    [flagged, null, 1],
    [n - flagged, null, 0],
  ].flatMap(([count, ...row]) => Array(count).fill(row));
  const parts = {
    ratings: ratingsFromRows(rows.map(([truth]) => [label(truth)])),
    judgements: rows.map(([, verdict], item) => judgementOf(item, 'j', label(verdict))),
  };
  const { trueRates } = reportOn(rows.length, parts, { importedSelection: 'validation' });
  const [{ corrected }] = trueRates[0].judges;
  expectKeys(reference, { estimate: corrected.value, ci: endsIn(corrected) });
});
