import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { allocate } from './allocate.ts';
import { Assigner } from './assigner.ts';
import { orderTurns } from './turns.ts';

const upTo = (length) => Array.from({ length }, (_, index) => index);
const spread = (counts) => Math.max(...counts) - Math.min(...counts);

function drawn(sizes, sample, planRequest = {}) {
  const strata = sizes.map((size, index) => ({ name: `s${index}`, size }));
  const all = allocate(strata, { sample, sizes: [], allocation: 'proportional', ...planRequest });
  return all.map((stratum) => stratum.drawn);
}

test('strata share a sample in proportion, equally or as chosen, and each gets two', () => {
  expect(drawn([600, 300, 100], 50)).toEqual([30, 15, 5]);
  expect(drawn([990, 9, 1], 20)).toEqual([17, 2, 1]);
  expect(drawn([600, 300, 4], 50, { allocation: 'equal' })).toEqual([23, 23, 4]);
  const sizes = [{ stratum: 'S2', size: 500 }];
  expect(drawn([600, 300, 20], 50, { sizes })).toEqual([20, 10, 20]);
  expect(drawn([6, 3], undefined)).toEqual([6, 3]);
});

test('no stratum is left without a chance', () => {
  expect(() => drawn([50, 50, 50], 5)).toThrow('need at least 6');
  expect(() => drawn([50, 50], 50, { sizes: [{ stratum: 's0', size: 50 }] })).toThrow(
    'at least 52',
  );
  expect(() => drawn([56, 144], 40, { sizes: [{ stratum: 's0', size: 500 }] })).toThrow(
    'all of “s0”, which has only 56',
  );
  expect(() => drawn([50, 50], 20, { sizes: [{ stratum: 's1', size: 0 }] })).toThrow(
    'at least 2 from “s1”',
  );
  expect(() => drawn([50, 50], 20, { sizes: [{ stratum: 'x', size: 5 }] })).toThrow('s0, s1');
});

test('any strata add up to the sample', () => {
  const random = randomLcg(0.25);
  for (let trial = 0; trial < 300; trial++) {
    const sizes = upTo(1 + (trial % 9)).map(() => Math.ceil(10 ** (random() * (trial % 4))));
    const frame = sizes.reduce((sum, size) => sum + size);
    const sample = 2 * sizes.length + Math.floor(random() * frame);
    const counts = drawn(sizes, sample, { allocation: trial % 2 ? 'equal' : 'proportional' });
    expect(counts.reduce((sum, count) => sum + count)).toBe(Math.min(sample, frame));
    expect(counts.every((count, at) => count <= sizes[at] && count >= Math.min(2, sizes[at]))).toBe(
      true,
    );
  }
});

test('raters’ loads differ by one at most, and their pairs by very little', () => {
  for (let raters = 2; raters <= 8; raters++) {
    for (let overlap = 1; overlap <= Math.min(4, raters); overlap++) {
      for (const items of [7, 50]) {
        const assigner = new Assigner(raters, randomLcg(items / 1000));
        const dealt = upTo(items).map(() => assigner.deal(overlap, upTo(raters)));
        assigner.evenPairs(dealt);
        const teams = dealt.map((team) => new Set(team));
        const shared = (a, b) => teams.filter((team) => team.has(a) && team.has(b)).length;
        expect(teams.every(({ size }) => size === overlap)).toBe(true);
        expect(spread(upTo(raters).map((a) => shared(a, a)))).toBeLessThanOrEqual(1);
        const pairs = upTo(raters).flatMap((a) => upTo(a).map((b) => shared(a, b)));
        expect(spread(pairs)).toBeLessThanOrEqual(overlap > 2 ? 2 : 1);
      }
    }
  }
});

test('practice comes first, and a repeat comes half the part after its first showing', () => {
  for (let seed = 1; seed <= 20; seed++) {
    const part = { practice: [100, 101], ratings: upTo(38), checks: [200, 201], repeats: 6 };
    const turns = orderTurns(part, randomLcg(seed / 21));
    expect(turns.findLastIndex(({ role }) => role === 'practice')).toBe(1);
    const gaps = turns.flatMap(({ item, role }, place) =>
      role === 'repeat' ? place - turns.findIndex((turn) => turn.item === item) - 1 : [],
    );
    expect(gaps).toHaveLength(6);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(20);
  }
});
