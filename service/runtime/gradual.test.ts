import { expect, test } from 'vitest';
import { Gradual } from './gradual.ts';

function counting(fault = () => {}) {
  const taken = [];
  const gradual = new Gradual(function* () {
    for (const step of [1, 2, 3]) {
      fault(step);
      taken.push(step);
      yield;
    }
    return 'done';
  });
  return { taken, gradual };
}

test('a result that is needed early carries on from where the work had got to', () => {
  const { taken, gradual } = counting();
  gradual.advance(0);
  expect([taken, gradual.isDone]).toEqual([[1], false]);
  expect([gradual.result, gradual.result]).toEqual(['done', 'done']);
  expect([taken, gradual.isDone]).toEqual([[1, 2, 3], true]);
});

test('work that failed starts again, and never passes for finished', () => {
  const faults = new Set([2]);
  const { taken, gradual } = counting((step) => {
    if (faults.delete(step)) throw new Error('locked');
  });
  expect(() => gradual.result).toThrow('locked');
  expect(gradual.isDone).toBe(false);
  expect(gradual.result).toBe('done');
  expect(taken).toEqual([1, 1, 2, 3]);
});
