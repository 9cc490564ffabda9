import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ItemColumn } from './column.ts';
import { countValues, unionOf, valuesFrom } from './field.ts';
import { rankTexts, sortedBy } from './order.ts';

const KEYS = 30;
const key = fc.integer({ min: 1, max: KEYS });
const listing = fc.uniqueArray(key).map((keys) => Int32Array.from(keys));
const pairs = fc.array(fc.tuple(key, fc.constantFrom('a', 'b', 'c')), { size: 'medium' });
const check = (property) => fc.assert(property, { seed: 1 });

test('a union of columns filters and counts as plain lists do', async () => {
  await check(
    fc.property(fc.array(pairs, { maxLength: 3 }), listing, (columns, keys) => {
      const union = unionOf(columns.map(valuesFrom));
      const plain = (key) => [...new Set(columns.flat().flatMap(([k, v]) => (k === key ? v : [])))];
      const all = [...keys].flatMap((key) => (plain(key).length > 0 ? plain(key) : [null]));
      expect([...keys].map((key) => union.at(key))).toEqual([...keys].map(plain));
      expect(union.filter(keys, (values) => values.includes('a'))).toEqual(
        keys.filter((key) => plain(key).includes('a')),
      );
      expect(countValues(union, keys)).toEqual(
        new Map([...Map.groupBy(all, (value) => value)].map(([value, own]) => [value, own.length])),
      );
    }),
  );
});

test('a sort is stable, and puts what has no rank last in both directions', async () => {
  const ranked = fc.array(fc.tuple(key, fc.constantFrom(-2.5, 0, 9, 10, null)), { size: 'medium' });
  await check(
    fc.property(ranked, listing, fc.boolean(), (given, keys, descending) => {
      const ranks = new Map(given);
      const order = (key) => (ranks.get(key) ?? Number.NaN) * (descending ? -1 : 1) + 100 || 1000;
      expect([...sortedBy(ItemColumn.ofPairs(null, given), keys, descending)]).toEqual(
        [...keys].sort((a, b) => order(a) - order(b)),
      );
    }),
  );
});

test('texts are ranked as the built-in sort orders them, and an empty one not at all', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'é', '系', '🙏'), maxLength: 3 });
  await check(
    fc.property(fc.array(text, { size: 'large' }), (texts) => {
      const distinct = [...new Set(['', ...texts])].sort();
      expect(rankTexts(texts)).toEqual(texts.map((each) => distinct.indexOf(each) || null));
    }),
  );
});
