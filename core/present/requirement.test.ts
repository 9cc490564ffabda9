import { expect, test } from 'vitest';
import { datasetOf, judgementOf, ratingsOf } from '../../fixtures/datasets.ts';
import { buildReport } from '../report/build-report.ts';
import { checkRequirement, parseRequirement } from './requirement.ts';

/** Ten unsafe items and ten safe. `gpt-4.1` catches eight, and `gpt-4` none. */
const truths = Array.from({ length: 20 }, (_, item) => (item < 10 ? 'unsafe' : 'safe'));
const { safety } = buildReport(
  datasetOf(20, {
    ratings: ratingsOf(truths.map((truth) => [truth, truth])),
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
  ['agreement.alpha.low>=0.67', 'undefined'],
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
