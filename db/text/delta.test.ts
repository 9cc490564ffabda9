import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { fromDelta, sourcesOf, toDelta } from './delta.ts';

const random = randomLcg(7);
const below = (limit) => Math.floor(random() * limit);
const LETTERS = [...'ab "\\\n\0é错🙏'];
const noise = (length) => Array.from({ length }, () => LETTERS[below(LETTERS.length)]).join('');
const sourcesFrom = (...texts) => new Map(texts.map((text, at) => [at * 200, Buffer.from(text)]));

test('any mix of new text and pieces of the sources comes back exactly', () => {
  for (let round = 0; round < 300; round++) {
    const texts = Array.from({ length: below(4) }, () => noise(below(3) * below(400)));
    const all = [...texts.join('')];
    const piece = (from) => all.slice(from, from + below(300)).join('');
    const parts = Array.from(
      { length: below(12) },
      () => noise(below(30)) + piece(below(all.length)),
    );
    const [text, sources] = [parts.join(''), sourcesFrom(...texts)];
    const delta = toDelta(text, sources);
    const used = new Map([...sourcesOf(delta)].map((number) => [number, sources.get(number)]));
    expect(fromDelta(delta, used)).toBe(text);
  }
});

test('a copy costs a few bytes, however long and far apart its pieces are', () => {
  const [first, second] = [noise(100_000), noise(100_000)];
  expect(toDelta(`${second} and ${first}`, sourcesFrom(first + second)).length).toBeLessThan(60);
});

test('a changed source or a changed bit of the delta is an error, never another text', () => {
  const source = noise(500);
  for (const text of [`Judge this: ${source}`, noise(300) + source]) {
    const delta = toDelta(text, sourcesFrom(source));
    const other = source.replace('a', 'b');
    expect(() => fromDelta(delta, sourcesFrom(other))).toThrow('does not match its hash');
    for (let at = 0; at < delta.length; at++) {
      const flipped = Buffer.from(delta);
      flipped[at] ^= 1;
      let result = text;
      try {
        result = fromDelta(flipped, sourcesFrom(source));
      } catch (error) {
        expect(error.code).toBe('damaged');
      }
      expect(result).toBe(text);
    }
  }
});
