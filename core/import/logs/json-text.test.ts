import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_NESTING, parseJson, scanJson } from './json-text.ts';

test('agrees with JSON.parse, and calls every proper prefix incomplete', async () => {
  const isExact = (text) => !/\d{16}/.test(text);
  await fc.assert(
    fc.property(
      fc.jsonValue({ stringUnit: 'binary' }),
      fc.nat(2),
      fc.nat(),
      (value, indent, cut) => {
        const text = JSON.stringify([value], null, indent);
        if (isExact(text)) expect(parseJson(text)).toEqual(JSON.parse(text));
        expect(scanJson(text.slice(0, cut % text.length), 0).status).toBe('incomplete');
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('keeps integers past 2^53 as text, and reads what Python writes for floats', () => {
  const text = '[9007199254740993, 9007199254740991, 0.12345678901234568, NaN, -Infinity, "NaN"]';
  expect(parseJson(text)).toEqual([
    '9007199254740993',
    9007199254740991,
    0.12345678901234568,
    null,
    '-Infinity',
    'NaN',
  ]);
});

test('refuses nesting past the limit', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect(scanJson(nested(MAX_NESTING), 0).status).toBe('read');
  expect(scanJson(nested(MAX_NESTING + 1), 0).status).toBe('too-deep');
});
