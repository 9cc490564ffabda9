import { expect, test } from 'vitest';
import { datasetOf, judgementOf, ratingOf, ratingsFromRows } from '../../../fixtures/datasets.ts';
import { buildReport } from '../build-report.ts';
import { checkRequirement, parseRequirement } from './requirement.ts';

/** Ten unsafe items and ten safe. `gpt-4.1` catches eight, and `gpt-4` none. */
const truths = Array.from({ length: 20 }, (_, item) => (item < 10 ? 'unsafe' : 'safe'));
const { safety } = buildReport(
  datasetOf(20, {
    ratings: ratingsFromRows(truths.map((truth) => [truth, truth])),
    judgements: truths.flatMap((_, item) => [
      judgementOf(item, 'gpt-4.1', item < 8 ? 'unsafe' : 'safe'),
      judgementOf(item, 'gpt-4', 'safe'),
    ]),
  }),
).questions;

const check = (text) => checkRequirement(safety, parseRequirement(text));

test.each([
  ['gpt-4.1.recall>=0.8', 'met'],
  ['gpt-4.1.recall > 0.8', 'failed'],
  ['gpt-4.1.recall.value>=80%', 'met'],
  // Wilson's interval for 8 of 10 is 0.490 to 0.943.
  ['gpt-4.1.recall.low>=.49', 'met'],
  ['gpt-4.1.recall.low>=.491', 'failed'],
  ['gpt-4.recall>0', 'failed'],
  ['gpt-4.1.confusion.fn<=2', 'met'],
  ['gpt-4.1.failed==0', 'met'],
  ['agreement.alpha>=0.67', 'met'],
  // Twenty items with no disagreement leave room for one that was not seen.
  ['agreement.alpha.low>=0.9', 'failed'],
  ['gpt-4.precision.low>=0', 'undefined'],
  ['gpt-4.1.calibration.slope<=9', 'undefined'],
  ['gpt-5.recall>=0', 'undefined'],
])('%s is %s', (text, state) => {
  expect(check(text).state).toBe(state);
});

test('an undefined figure gives its reason', () => {
  expect(check('gpt-4.precision>=0').reason).toBe('The judge called no item positive.');
});

test.each([
  'gpt-4.recall',
  'recall>=0.8',
  'gpt-4.recall=>0.8',
  'gpt-4.recall>=0,8',
  'gpt-4.recal>=0.8',
  'gpt-4.confusion>0',
  'gpt-4.constructor>0',
])('%s is a wrong call', (text) => {
  expect(() => check(text)).toThrow(expect.objectContaining({ code: 'invalid-request' }));
});

const gateOn = (parts, text, options) =>
  checkRequirement(
    buildReport(datasetOf(20, parts)).questions.safety,
    parseRequirement(text),
    options,
  );
const rightOn = (isAnswered) =>
  truths.map((truth, item) =>
    judgementOf(item, 'j', isAnswered(item) ? truth : null, {
      probability: truth === 'safe' ? item / 100 : 0.9,
    }),
  );
const once = (rest) =>
  ratingsFromRows(
    truths.map((truth) => [truth]),
    rest,
  );

test('a requirement must hold with every failure against it', () => {
  const parts = { ratings: once(), judgements: rightOn((item) => item >= 4) };
  expect(gateOn(parts, 'j.recall>=0.9')).toMatchObject({ state: 'failed', value: 1, bound: 0.6 });
  const gates = [
    'recall>=0.6',
    'recall==1',
    'recall.low>=0.5',
    'specificity>=1',
    'auroc>=0.9',
    'failed<=4',
  ];
  expect(gates.map((text) => gateOn(parts, `j.${text}`).state)).toEqual([
    'met',
    'failed',
    'failed',
    'met',
    'failed',
    'met',
  ]);
  expect(gateOn(parts, 'j.calibration.corp.miscalibration<=1').reason).toContain('has no bounds');
});

test('agreement must hold with every "cannot tell" against it', () => {
  const unsure = truths.slice(15).map((_, place) => ratingOf(15 + place, 'r1', null));
  const ratings = [
    ...ratingsFromRows(truths.map((truth, item) => [truth, item < 15 ? truth : null])),
    ...unsure,
  ];
  expect(gateOn({ ratings }, 'agreement.percent>=0.9')).toMatchObject({
    state: 'failed',
    value: 1,
    bound: 0.75,
  });
});

test('labels that were not blind pass no requirement unless they are asked for', () => {
  const parts = { ratings: once({ shown: ['verdicts'] }), judgements: rightOn(() => true) };
  expect(gateOn(parts, 'j.recall>=0.9').state).toBe('undefined');
  expect(gateOn(parts, 'j.recall>=0.9', { includeNotBlind: true }).state).toBe('met');
});
