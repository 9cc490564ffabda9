import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { alignSteps } from './alignment.ts';

const call = (name, given = {}) => ({
  role: 'assistant',
  text: '',
  toolCalls: [{ name, arguments: given, result: 'ok' }],
});

test('an extra step stands alone, and the steps after it line up again', () => {
  const left = [call('read'), call('pay', { to: 'a' }), call('mail')];
  const right = [call('read'), call('check'), call('pay', { to: 'b' }), call('mail')];
  expect(
    alignSteps(left, right).map(({ left, right, difference }) => [left, right, difference]),
  ).toEqual([
    [1, 1, null],
    [undefined, 2, 'only on the right'],
    [2, 3, 'different arguments'],
    [3, 4, null],
  ]);
});

test('every step of both is shown once, in order', async () => {
  const steps = fc.array(fc.constantFrom('a', 'b', 'c').map((name) => call(name)));
  const numbers = (list) => list.map((_, index) => index + 1);
  await fc.assert(
    fc.property(steps, steps, (left, right) => {
      const pairs = alignSteps(left, right);
      expect(pairs.flatMap((pair) => pair.left ?? [])).toEqual(numbers(left));
      expect(pairs.flatMap((pair) => pair.right ?? [])).toEqual(numbers(right));
    }),
    { seed: 1 },
  );
});
