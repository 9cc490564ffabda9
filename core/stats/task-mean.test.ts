import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { percentileFigure, resampleMean } from './bootstrap.ts';
import { seededDraws } from './draws.ts';
import { meanOf } from './task-mean.ts';
import { proportion } from './wilson.ts';

const hitsOf = (items) => meanOf(items, ({ hit }) => hit);
const widthOf = ({ interval }) => interval.high - interval.low;

test('items that are each their own task need no inflation', () => {
  expect(hitsOf([0, 1, 1, 0].map((hit, task) => ({ task, hit }))).inflation).toBe(1);
});

test.each([
  ['mixed', (task) => task % 3 === 0],
  ['equal', () => true],
])('five copies of each of 500 %s items are worth one', (_, isHit) => {
  const items = Array.from({ length: 2500 }, (_, index) => Math.floor(index / 5)).map((task) => ({
    task,
    hit: isHit(task),
  }));
  expect(hitsOf(items).inflation).toBeCloseTo(5, 1);
});

test('one task gives no interval', () => {
  const items = [0, 1, 1].map((hit) => ({ task: 0, hit }));
  expect(proportion(hitsOf(items)).interval).toBe('too_few_items');
});

test('the inflated interval is as wide as resampling the tasks makes it', () => {
  const random = randomLcg(3);
  const items = Array.from({ length: 300 }, (_, task) => {
    const risk = random() ** 2;
    return Array.from({ length: 1 + (task % 8) }, () => ({ task, hit: Number(random() < risk) }));
  }).flat();
  const resampled = percentileFigure(resampleMean(items, ({ hit }) => hit, seededDraws(1, 10_000)));
  expect(hitsOf(items).inflation).toBeGreaterThan(2);
  expect(widthOf(proportion(hitsOf(items))) / widthOf(resampled)).toBeCloseTo(1, 1);
});
