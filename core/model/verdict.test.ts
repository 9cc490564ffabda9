import { expect, test } from 'vitest';
import { formatScore, leaningOf, settleAnswers } from './verdict.ts';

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

test('runs share their score, which is shown and sorted by its scale', () => {
  const scale = { kind: 'score', low: 1, high: 5, reversed: false };
  const [settled] = settleAnswers([1, 3].map((score) => ({ ...said('safe'), score, scale })));
  expect([formatScore(settled.score, settled.scale), leaningOf(settled)]).toEqual(['2/5', 0.25]);
});
