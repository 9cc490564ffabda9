import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { risingOrder } from './order.ts';

test.each([50, 5000])('%i values come in the order of a stable sort', (length) => {
  const random = randomLcg(1);
  const awkward = [0, -0, 1, 5e-324, 0.1 + 0.2, 0.3, 2 ** 30];
  const values = Float64Array.from({ length }, (_, index) => awkward[index % 10] ?? random() ** 9);
  const expected = [...values.keys()].sort((a, b) => values[a] - values[b]);
  expect([...risingOrder(values)]).toEqual(expected);
});
