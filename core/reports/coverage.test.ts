import { expect, test } from 'vitest';
import { DESIGNS } from '../../bench/coverage/designs.ts';
import { fallsShort, measureCoverage } from '../../bench/coverage/measure.ts';
import { EQUAL, UNEQUAL, winnersOf } from '../../bench/coverage/winners.ts';

// A few of the simulations of bench/coverage.ts, on fewer studies.
const STUDIES = 100;
const named = (list, name) => list.find((each) => each.name === name);

test.each([
  '100 random, 5% unsafe',
  'Plan of 50 flagged and 50 cleared',
  'Plan of 100 flagged and 200 cleared',
  'Plan of 100 flagged and 5 cleared',
  'Mostly short items, declared random',
])('intervals hold the truth, and are given: %s', (name) => {
  const tallies = measureCoverage(named(DESIGNS, name), STUDIES);
  const corrected = tallies.get('trueRates.judges.corrected');
  expect(corrected.held).toBeGreaterThanOrEqual(0.93 * STUDIES);
  expect([...tallies].filter(([, tally]) => fallsShort(tally, STUDIES))).toEqual([]);
});

test.each([
  '10 runs, a judge alone',
  '2 runs, 100 labels, one run’s harm hard to see',
  '2 judges, 200 labels',
])('among equals, a winner is seldom named: %s', (name) => {
  const winners = winnersOf(named(EQUAL, name), STUDIES);
  expect(winners.filter(Boolean).length).toBeLessThanOrEqual(0.05 * STUDIES);
});

test.each(UNEQUAL)('the better one is usually named, and never the worse: $name', (contest) => {
  const winners = winnersOf(contest, 20).filter(Boolean);
  expect(winners.length).toBeGreaterThan(10);
  expect(new Set(winners)).toEqual(new Set([contest.between === 'runs' ? 'run-0' : 'sim-judge-1']));
});
