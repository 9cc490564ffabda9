import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLiteral, parseLiteralTree, readLiteral } from './literal.ts';

test('agrees with JSON.parse', async () => {
  const inexact = /\d{16}/;
  await fc.assert(
    fc.property(fc.json({ maxDepth: 4, stringUnit: 'binary' }), (text) => {
      fc.pre(!inexact.test(text));
      expect(parseLiteral(text)).toEqual(JSON.parse(text));
    }),
    { seed: 7 },
  );
});

test('reads what Python prints', () => {
  const text = String.raw`{'ok': True, 'to': None, 3: ("it's", 'a\'b\x41\U0001f600',)}`;
  expect(parseLiteral(text)).toEqual({ ok: true, to: null, 3: ["it's", "a'bA😀"] });
});

test('keeps an integer past 2^53 exact', () => {
  expect(parseLiteral('[9007199254740993]')).toEqual(['9007199254740993']);
});

test.each(['', '{"a": 1', '[1 2]', '{"a"}', 'hello', '[1] and more', '['.repeat(100_000)])(
  'declines text that is not one value (%#)',
  (text) => expect(parseLiteral(text)).toBeUndefined(),
);

test('finds the end of a value inside prose', () => {
  expect(readLiteral("Send{'n': 1} then stop", 4)).toEqual({ value: { n: 1 }, end: 12 });
});

test('traces decoded text back to its source', () => {
  expect(parseLiteralTree(String.raw`"a\nb"`)).toMatchObject({
    text: 'a\nb',
    offsets: [1, 2, 4, 5],
  });
});
