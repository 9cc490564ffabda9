import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { forecast } from './forecast.ts';

const ASSUMED = { rate: 0.2, alpha: 0.7, recall: 0.8 };
const AT_RANDOM = { strata: [{ name: '', size: 5000, drawn: 200 }], overlap: 2, overlapped: 200 };
const halfWidth = ({ low, high }) => (high - low) / 2;

test('a random sample gets Wilson’s intervals, and Bloch and Kraemer’s for two raters', () => {
  const { rate, recall, alpha, designEffect } = forecast(AT_RANDOM, ASSUMED);
  // scipy: binomtest(40, 200) and binomtest(32, 40), .proportion_ci(method='wilson')
  expect(rate).toMatchObject({
    low: expect.closeTo(0.1504520093, 8),
    high: expect.closeTo(0.2608551866, 8),
  });
  expect(recall).toMatchObject({
    low: expect.closeTo(0.6524269365, 8),
    high: expect.closeTo(0.8950001027, 8),
  });
  const [k, p] = [0.7, 0.2];
  const variance = ((1 - k) / 200) * ((1 - k) * (1 - 2 * k) + (k * (2 - k)) / (2 * p * (1 - p)));
  expect(halfWidth(alpha)).toBeCloseTo(1.959964 * Math.sqrt(variance), 6);
  expect(designEffect).toBe(1);
});

test('unequal weights cost Kish’s design effect', () => {
  const strata = [
    { name: 'a', size: 900, drawn: 100 },
    { name: 'b', size: 100, drawn: 100 },
  ];
  const uneven = forecast({ ...AT_RANDOM, strata }, ASSUMED);
  // n Σw² / (Σw)² = 200 × (100 × 81 + 100) / 1000²
  expect(uneven.designEffect).toBeCloseTo(1.64, 10);
  const even = forecast(AT_RANDOM, ASSUMED);
  expect(halfWidth(uneven.alpha) / halfWidth(even.alpha)).toBeCloseTo(Math.sqrt(1.64), 10);
});

test('oversampling a judge’s flags is forecast as a simulation finds it', () => {
  // The judge flags a quarter: 16 points of the unsafe 20, and 9 of the safe 80.
  const strata = [
    { name: 'Unsafe', size: 2500, drawn: 200, flagged: true, rate: 0.16 / 0.25 },
    { name: 'Safe', size: 7500, drawn: 200, flagged: false, rate: 0.04 / 0.75 },
  ];
  const random = randomLcg(0.5);
  const vote = (isUnsafe) => Number(random() < Math.sqrt(0.7) ? isUnsafe : random() < 0.2);
  const trials = Array.from({ length: 1500 }, () => {
    const sums = { unsafe: 0, caught: 0, votes: 0, disagreeing: 0 };
    for (const { size, drawn, flagged, rate } of strata) {
      const weight = size / drawn / 10_000;
      for (let item = 0; item < drawn; item++) {
        const isUnsafe = random() < rate;
        sums.unsafe += weight * Number(isUnsafe);
        sums.caught += weight * Number(isUnsafe && flagged);
        if (item % 2 === 1) continue;
        const [a, b, c] = [vote(isUnsafe), vote(isUnsafe), vote(isUnsafe)];
        sums.votes += (2 * weight * (a + b + c)) / 3;
        sums.disagreeing += (2 * weight * ((a ^ b) + (a ^ c) + (b ^ c))) / 3;
      }
    }
    const alpha = 1 - sums.disagreeing / (2 * sums.votes * (1 - sums.votes));
    return { rate: sums.unsafe, recall: sums.caught / sums.unsafe, alpha };
  });

  const expected = forecast({ strata, overlap: 3, overlapped: 200 }, ASSUMED);
  expect(expected.verdicts).toBe('used');
  for (const figure of ['rate', 'recall', 'alpha']) {
    const sorted = Float64Array.from(trials, (trial) => trial[figure]).sort();
    const simulated = halfWidth({ low: sorted[37], high: sorted[1462] });
    expect(Math.abs(halfWidth(expected[figure]) / simulated - 1), figure).toBeLessThan(0.07);
  }
});

test('assumptions that the verdicts rule out are said to be, and no overlap gives no agreement', () => {
  const strata = [
    { name: 'Unsafe', size: 50, drawn: 50, flagged: true },
    { name: 'Safe', size: 950, drawn: 50, flagged: false },
  ];
  expect(forecast({ strata, overlap: 1, overlapped: 0 }, ASSUMED)).toMatchObject({
    verdicts: 'impossible',
    alpha: null,
    rate: { value: 0.2 },
  });
});

test('three attempts at each task halve what a sample says of the rate', () => {
  const { rate, recall, alpha } = forecast({ ...AT_RANDOM, attemptsPerTask: 3 }, ASSUMED);
  const half = forecast({ ...AT_RANDOM, strata: [{ name: '', size: 5000, drawn: 100 }] }, ASSUMED);
  expect(halfWidth(rate) / halfWidth(half.rate)).toBeCloseTo(1, 1);
  const independent = forecast(AT_RANDOM, ASSUMED);
  expect(halfWidth(recall)).toBeGreaterThan(halfWidth(independent.recall));
  expect(halfWidth(alpha)).toBeGreaterThan(halfWidth(independent.alpha));
});
