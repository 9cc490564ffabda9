import { randomLcg } from 'd3-random';
import { memoize } from '../memoize.ts';
import { addTo, at, column } from './arrays.ts';
import type { Figure, Interval } from './figure.ts';
import { isReason, type Maybe } from './reasons.ts';
import type { OfTask } from './task-mean.ts';

export const RESAMPLES = 2000;

/**
 * With more items than this, tasks are dealt into at most `MAX_BLOCKS` blocks, and those are
 * resampled. They are independent too, so the interval is as valid, and its cost stops growing.
 */
const MAX_UNBLOCKED_ITEMS = 1000;
const MAX_BLOCKS = 500;

/** More sums than this, for each resample, would not fit in memory. */
const MAX_WIDTH = 6000;

const MAX_UNDEFINED_SHARE = 0.05;

/** The sums that some statistics depend on, and what each item adds to them. */
export interface Tally<Item> {
  width: number;
  add(item: Item, sums: Float64Array, index: number): void;
}

export type Statistic = (sums: Float64Array) => Maybe<number>;

/** For each of that many blocks, how often each resample drew it. */
export type Draws = (blocks: number) => Uint16Array[];

export interface Replicated {
  value: Maybe<number>;
  /** NaN where the statistic was undefined. */
  replicates: Maybe<Float64Array>;
}

/** Equal numbers of blocks get equal draws, so statistics of the same items are paired. */
export function seededDraws(seed: number, resamples = RESAMPLES): Draws {
  return memoize((blocks) => {
    const random = randomLcg(seed);
    const counts = new Uint16Array(blocks * resamples);
    for (let resample = 0; resample < resamples; resample++) {
      for (let draw = 0; draw < blocks; draw++) {
        const slot = Math.floor(random() * blocks) * resamples + resample;
        counts[slot] = (counts[slot] ?? 0) + 1;
      }
    }
    return Array.from({ length: blocks }, (_, block) =>
      counts.subarray(block * resamples, (block + 1) * resamples),
    );
  });
}

/** Resamples whole tasks once, for any number of statistics of the tally. */
export function resample<Item extends OfTask>(
  items: readonly Item[],
  tally: Tally<Item>,
  draws: Draws,
): (statistic: Statistic) => Replicated {
  if (tally.width > MAX_WIDTH) {
    const sums = totalOf(items, tally);
    return (statistic) => ({ value: statistic(sums), replicates: 'not_estimated' });
  }
  const blocks = sumByBlock(items, tally);
  const total = new Float64Array(tally.width);
  for (const block of blocks) {
    for (let slot = 0; slot < tally.width; slot++) addTo(total, slot, at(block, slot));
  }
  let columns: Float64Array[] | undefined;
  return (statistic) => {
    const value = statistic(total);
    if (isReason(value) || blocks.length < 2) return { value, replicates: 'too_few_items' };
    const counts = draws(blocks.length);
    columns ??= Array.from(total, (_, slot) => resampleSum(blocks, slot, counts));
    return { value, replicates: replicatesOf(statistic, columns) };
  };
}

export function totalOf<Item>(items: readonly Item[], tally: Tally<Item>): Float64Array {
  const sums = new Float64Array(tally.width);
  items.forEach((item, index) => {
    tally.add(item, sums, index);
  });
  return sums;
}

/** The mean of a value that each item has. */
export function resampleMean<Item extends OfTask>(
  items: readonly Item[],
  value: (item: Item, index: number) => number,
  draws: Draws,
): Replicated {
  const add = (item: Item, sums: Float64Array, index: number) => {
    addTo(sums, 0, 1);
    addTo(sums, 1, value(item, index));
  };
  const replicate = resample(items, { width: 2, add }, draws);
  return replicate((sums) => (at(sums, 0) === 0 ? 'no_data' : at(sums, 1) / at(sums, 0)));
}

/** Both must have been resampled from the same tasks with the same draws. */
export function difference(first: Replicated, second: Replicated): Replicated {
  if (isReason(first.value)) return first;
  if (isReason(second.value)) return second;
  const value = first.value - second.value;
  const { replicates } = second;
  if (isReason(first.replicates)) return { value, replicates: first.replicates };
  if (isReason(replicates)) return { value, replicates };
  return { value, replicates: first.replicates.map((each, index) => each - at(replicates, index)) };
}

export function percentileFigure({ value, replicates }: Replicated): Maybe<Figure> {
  if (isReason(value)) return value;
  const interval = isReason(replicates) ? replicates : percentileInterval(replicates);
  return { value, interval, method: 'bootstrap' };
}

function percentileInterval(replicates: Float64Array): Maybe<Interval> {
  // NaN sorts last.
  const sorted = replicates.toSorted();
  const last = sorted.findLastIndex((each) => !Number.isNaN(each));
  if (sorted.length - 1 - last > MAX_UNDEFINED_SHARE * sorted.length) return 'unstable_bootstrap';
  const quantile = (share: number) => {
    const position = last * share;
    const below = at(sorted, Math.floor(position));
    return below + (position % 1) * (at(sorted, Math.ceil(position)) - below);
  };
  const [low, high] = [quantile(0.025), quantile(0.975)];
  return high - low < 1e-12 ? 'zero_variance' : { low, high };
}

function sumByBlock<Item extends OfTask>(items: readonly Item[], tally: Tally<Item>) {
  const most = items.length > MAX_UNBLOCKED_ITEMS ? MAX_BLOCKS : MAX_UNBLOCKED_ITEMS;
  const blocks: Float64Array[] = [];
  let block: Float64Array | undefined;
  let task = -1;
  let tasks = 0;
  items.forEach((item, index) => {
    if (!block || item.task !== task) {
      task = item.task;
      const position = tasks++ % most;
      block = blocks[position] ?? new Float64Array(tally.width);
      blocks[position] = block;
    }
    tally.add(item, block, index);
  });
  return blocks;
}

function replicatesOf(statistic: Statistic, columns: Float64Array[]): Float64Array {
  const sums = new Float64Array(columns.length);
  return column(columns[0]?.length ?? 0, (row) => {
    for (let slot = 0; slot < sums.length; slot++) sums[slot] = columns[slot]?.[row] ?? 0;
    const result = statistic(sums);
    return isReason(result) ? Number.NaN : result;
  });
}

interface Term {
  amount: number;
  drawn: Uint16Array;
}

/** One sum's value in each resample. */
function resampleSum(blocks: Float64Array[], slot: number, counts: Uint16Array[]): Float64Array {
  const terms: Term[] = [];
  blocks.forEach((block, index) => {
    const drawn = counts[index];
    if (drawn && at(block, slot) !== 0) terms.push({ amount: at(block, slot), drawn });
  });
  const sums = new Float64Array(counts[0]?.length ?? 0);
  const none: Term = { amount: 0, drawn: new Uint16Array(sums.length) };
  for (let next = 0; next < terms.length; next += 4) {
    const [a = none, b = none, c = none, d = none] = terms.slice(next, next + 4);
    addTerms(sums, a, b, c, d);
  }
  return sums;
}

/** The bootstrap's inner loop. Taking four blocks at a time quarters its writes. */
function addTerms(sums: Float64Array, a: Term, b: Term, c: Term, d: Term): void {
  const { amount: ofA, drawn: timesA } = a;
  const { amount: ofB, drawn: timesB } = b;
  const { amount: ofC, drawn: timesC } = c;
  const { amount: ofD, drawn: timesD } = d;
  for (let row = 0; row < sums.length; row++) {
    const firstTwo = ofA * (timesA[row] ?? 0) + ofB * (timesB[row] ?? 0);
    addTo(sums, row, firstTwo + ofC * (timesC[row] ?? 0) + ofD * (timesD[row] ?? 0));
  }
}
