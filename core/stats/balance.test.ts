import { expect, test } from 'vitest';
import { chanceOfImbalance, hasUnsampledLevels, rake } from './balance.ts';

const counts = (pool, labelled) => ({
  pool: Float64Array.from(pool),
  labelled: Float64Array.from(labelled),
});

test('two levels give the G-test with Yates’s correction', () => {
  // scipy.stats.chi2_contingency([[30, 70], [170, 730]], lambda_='log-likelihood')
  expect(chanceOfImbalance(counts([200, 800], [30, 70]))).toBeCloseTo(0.01656667914709674, 10);
});

test('one level that was passed over shows among many even ones', () => {
  const [pool, even] = [Array(40).fill(100), Array(40).fill(12)];
  expect(chanceOfImbalance(counts(pool, even))).toBe(1);
  expect(chanceOfImbalance(counts(pool, even.with(0, 0)))).toBeLessThan(0.001);
});

test('a small level may be empty by chance, and a large one may not', () => {
  expect(hasUnsampledLevels(counts([990, 10], [100, 0]))).toBe(false);
  expect(hasUnsampledLevels(counts([900, 100], [100, 0]))).toBe(true);
});

test('raking fits both margins, and keeps the odds ratio', () => {
  const margins = [
    { levels: [0, 0, 1, 1], pool: Float64Array.of(60, 40) },
    { levels: [0, 1, 0, 1], pool: Float64Array.of(50, 50) },
  ];
  // Iterative proportional fitting in numpy.
  const fitted = [27.57650672, 32.42349328, 22.42349328, 17.57650672];
  expect(rake([10, 20, 30, 40], margins)).toEqual(fitted.map((each) => expect.closeTo(each, 6)));
});
