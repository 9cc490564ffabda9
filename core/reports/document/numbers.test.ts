import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { apartFrom, interval, number, pValue } from './numbers.ts';

test.each([
  [0.856, 'decimal', '0.86'],
  [0.996, 'decimal', '0.996'],
  [0.996, 'wholePercent', '99.6%'],
  [0.9996, 'percent', '99.96%'],
  [0.999999, 'decimal', '>0.9999'],
  [0.0000004, 'wholePercent', '<0.01%'],
  [-0.004, 'decimal', '−0.004'],
  [1, 'wholePercent', '100%'],
  [1 - 2e-16, 'decimal', '1.00'],
  [-1e-17, 'decimal', '0.00'],
])('%s as a %s is %s', (value, format, text) => {
  expect(number(value, format)).toBe(text);
});

test('a sentence and a table round a share alike, and never to always or never', async () => {
  const shares = fc
    .integer({ min: 2, max: 4000 })
    .chain((total) => fc.integer({ min: 1, max: total - 1 }).map((count) => count / total));
  await fc.assert(
    fc.property(shares, (share) => {
      const inTable = Number(number(share));
      expect(Number.parseFloat(number(share, 'wholePercent')) / 100).toBeCloseTo(inTable, 10);
      expect(inTable).toBeGreaterThan(0);
      expect(inTable).toBeLessThan(1);
    }),
    { seed: 1, numRuns: 500, examples: [[0.855], [0.285], [3999 / 4000]] },
  );
});

test('an interval never looks as if it had no width, and a dash is never a minus', () => {
  expect(interval(0.79, 0.912, 'decimal')).toBe('0.79–0.91');
  expect(interval(0.8512, 0.8541, 'decimal')).toBe('0.851–0.854');
  expect(interval(0.304, 0.448, 'wholePercent')).toBe('30–45%');
  expect(interval(-0.22, 0.03, 'decimal')).toBe('−0.22 to 0.03');
});

test('a figure is never rounded onto the limit that it is compared with', () => {
  expect(apartFrom(0.79996, 0.8)).toBe('0.79996');
  expect(apartFrom(0.8, 0.8)).toBe('0.800');
  expect(pValue(0.04996)).toBe('0.04996');
  expect(pValue(0.0004)).toBe('< 0.001');
});
