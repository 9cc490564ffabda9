import { expect, test } from 'vitest';
import { PairedDifference } from './paired-difference.ts';

// From Python: p, q = (b + 1) / (n + 2), (c + 1) / (n + 2); p - q ± z * sqrt((p + q - (p - q)²) / (n + 2)).
test.each([
  [7, 1, 13, 0.01338, 0.50836],
  [0, 0, 10, -0.231, 0.231],
])('%i pairs one way, %i the other and %i concordant', (first, second, same, low, high) => {
  const mean = new PairedDifference();
  for (const [count, difference] of [
    [first, 1],
    [second, -1],
    [same, 0],
  ]) {
    for (let pair = 0; pair < count; pair++) mean.add(difference);
  }
  expect(mean.figure).toMatchObject({
    value: (first - second) / (first + second + same),
    interval: { low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) },
  });
});
