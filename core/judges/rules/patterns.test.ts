import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Searcher } from './patterns.ts';

const extract = (pattern, text) => [...new Searcher().extract(pattern, text)];

test('a long line gives the matches that one search of all of it would', async () => {
  const piece = fc.oneof(
    fc.constantFrom('key=ab12', 'monkey=zz', ' ', '4000', '-'),
    fc.nat(1500).map((length) => 'x'.repeat(length)),
  );
  const patterns = fc.constantFrom(String.raw`\bkey=(\w+)`, String.raw`^\w|\d{4}\b`, 'x+$');
  const property = fc.property(patterns, fc.array(piece, { maxLength: 20 }), (pattern, pieces) => {
    const text = pieces.join('');
    const expected = [...text.matchAll(new RegExp(pattern, 'g'))].map(
      ([all, group]) => group ?? all,
    );
    expect(extract(pattern, text)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('too many matches end in a doubt, after those that were found', () => {
  const found = extract('a', 'a '.repeat(100_000));
  expect([found[0], found.at(-1)]).toEqual(['a', { because: 'its pattern has too many matches' }]);
});
