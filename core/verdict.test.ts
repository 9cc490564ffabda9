import { expect, test } from 'vitest';
import { settleAnswers } from './verdict.ts';

const said = (value, probability) => ({ question: 'safety', value, probability });

test('a retry that worked replaces a failure, in either order', () => {
  for (const answers of [
    [said(null), said('safe')],
    [said('safe'), said(null)],
  ]) {
    expect(settleAnswers(answers)).toMatchObject([{ status: 'answered', value: 'safe' }]);
  }
});

test('runs that differ give no answer, and runs that agree share their probability', () => {
  expect(settleAnswers([said('safe'), said('unsafe')])).toMatchObject([
    { status: 'conflict', value: null },
  ]);
  expect(settleAnswers([said('unsafe', 0.5), said('unsafe', 1)])).toMatchObject([
    { probability: 0.75 },
  ]);
});
