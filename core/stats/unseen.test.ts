import { expect, test } from 'vitest';
import { meanOf } from './task-mean.ts';
import { allowForUnseen } from './unseen.ts';
import { proportion } from './wilson.ts';

const unseen = { down: 0, up: 1 / 1000, range: [0, 1] };

test('with no event in 1,000 items, the upper end is close to Wilson’s', () => {
  const { interval } = allowForUnseen({ value: 0, interval: 'zero_variance', unseen });
  // scipy.stats.binomtest(0, 1000).proportion_ci(method='wilson')
  expect(interval).toEqual({ low: 0, high: expect.closeTo(0.003827, 4) });
});

test('an interval that rests on many events is left as it is', () => {
  const interval = { low: 0.0625, high: 0.1875 };
  expect(allowForUnseen({ value: 0.125, interval, unseen }).interval).toEqual(interval);
});

// scipy.stats.chi2.ppf(0.05, 2 * events) / 2
test.each([
  [2, 0.35536],
  [3, 0.81769],
])('%i events in 1,000 may be as rare as Poisson’s bound says', (events, least) => {
  const items = Array.from({ length: 1000 }, (_, task) => ({ task }));
  const { interval } = proportion(meanOf(items, ({ task }) => task < events));
  expect(interval.low * 1000).toBeCloseTo(least, 1);
});
