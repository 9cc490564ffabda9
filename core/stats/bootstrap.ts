import { addTo, at, column, sumOf } from './arrays.ts';
import type { Draws } from './draws.ts';
import type { Figure, Interval, Unseen } from './figure.ts';
import { type SampledStratum, weightOf } from './inclusion.ts';
import { isReason, type Maybe } from './reasons.ts';
import type { OfTask } from './task-mean.ts';
import { unseenFrom, unseenWeight } from './unseen.ts';

/**
 * With more items than this, tasks are grouped into at most `MAX_BLOCKS` blocks, and the blocks are
 * resampled. Blocks are independent too, so the interval stays valid while its cost stops growing.
 */
const MAX_UNBLOCKED_ITEMS = 1000;
const MAX_BLOCKS = 500;

/** More sums than this, for each resample, would not fit in memory. */
const MAX_WIDTH = 6000;

const MAX_UNDEFINED_SHARE = 0.05;

/**
 * A stratum with fewer tasks than this is not resampled alone, which would understate its variance.
 */
const MIN_STRATUM_TASKS = 10;
/**
 * If a figure uses less than this share of the sample, its count in each stratum is random, not
 * fixed.
 */
const WHOLE_SAMPLE = 0.9;

/** The sums that some statistics are computed from, and how a weighted item is added to them. */
export interface Tally<Item> {
  width: number;
  add(item: Item, sums: Float64Array, index: number): void;
  /** Each function adds one item of a kind that the sample may have missed by chance. */
  unseen?: ((sums: Float64Array) => void)[];
}

export type Statistic = (sums: Float64Array) => Maybe<number>;

export interface Replicated {
  value: Maybe<number>;
  /** NaN where the statistic was undefined. */
  replicates: Maybe<Float64Array>;
  unseen?: Unseen;
}

/** Resamples whole tasks within their strata once, for any number of statistics of the tally. */
export function resample<Item extends OfTask>(
  items: readonly Item[],
  tally: Tally<Item>,
  draws: Draws,
): (statistic: Statistic, range?: Unseen['range']) => Replicated {
  if (tally.width > MAX_WIDTH) {
    const sums = totalOf(items, tally);
    return (statistic) => ({ value: statistic(sums), replicates: 'not_estimated' });
  }
  const strata = sumByBlock(items, tally);
  const blocks = strata.flat();
  const total = new Float64Array(tally.width);
  for (const block of blocks) {
    for (let slot = 0; slot < tally.width; slot++) addTo(total, slot, at(block, slot));
  }
  let columns: Float64Array[] | undefined;
  const withOneMore = (tally.unseen ?? []).map((addOne) => {
    const sums = total.slice();
    addOne(sums);
    return sums;
  });
  return (statistic, range = [0, 1]) => {
    const value = statistic(total);
    if (isReason(value) || blocks.length < 2) return { value, replicates: 'too_few_items' };
    const counts = strata.flatMap((own, stratum) => draws(own.length, stratum));
    columns ??= Array.from(total, (_, slot) => resampleSum(blocks, slot, counts));
    const unseen = unseenFrom(value, withOneMore.map(statistic), range);
    return { value, replicates: replicatesOf(statistic, columns), unseen };
  };
}

export function totalOf<Item>(items: readonly Item[], tally: Tally<Item>): Float64Array {
  const sums = new Float64Array(tally.width);
  items.forEach((item, index) => {
    tally.add(item, sums, index);
  });
  return sums;
}

/** The mean of a value that each item has, which runs from 0 to about `most`. */
export function resampleMean<Item extends OfTask>(
  items: readonly Item[],
  value: (item: Item, index: number) => number,
  draws: Draws,
  most = 1,
): Replicated {
  const addOne = (sums: Float64Array, weight: number, amount: number) => {
    addTo(sums, 0, weight);
    addTo(sums, 1, weight * amount);
  };
  const heaviest = unseenWeight(items);
  const tally: Tally<Item> = {
    width: 2,
    add: (item, sums, index) => addOne(sums, weightOf(item), value(item, index)),
    unseen: [0, most].map((amount) => (sums) => addOne(sums, heaviest, amount)),
  };
  const mean: Statistic = (sums) => (at(sums, 0) === 0 ? 'no_data' : at(sums, 1) / at(sums, 0));
  return resample(items, tally, draws)(mean, [0, most > 1 ? Infinity : 1]);
}

/** Both arguments must have been resampled from the same tasks with the same draws. */
export function difference(first: Replicated, second: Replicated): Replicated {
  if (isReason(first.value)) return first;
  if (isReason(second.value)) return second;
  const value = first.value - second.value;
  const { replicates } = second;
  if (isReason(first.replicates)) return { value, replicates: first.replicates };
  if (isReason(replicates)) return { value, replicates };
  const [own, other] = [first.unseen, second.unseen];
  return {
    value,
    replicates: first.replicates.map((each, index) => each - at(replicates, index)),
    unseen: own &&
      other && {
        down: own.down + other.up,
        up: own.up + other.down,
        range: [own.range[0] - other.range[1], own.range[1] - other.range[0]],
      },
  };
}

export function percentileFigure({ value, replicates, unseen }: Replicated): Maybe<Figure> {
  if (isReason(value)) return value;
  const interval = isReason(replicates) ? replicates : percentileInterval(replicates);
  return { value, interval, method: 'bootstrap', unseen };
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

/** The blocks of one stratum, to which its tasks are assigned in turn. */
interface StratumBlocks {
  tasks: number;
  blocks: Float64Array[];
}

/** Each stratum's blocks. A task whose items lie in several strata goes with its first item. */
function sumByBlock<Item extends OfTask>(items: readonly Item[], tally: Tally<Item>) {
  const strata = strataOf(items);
  const most =
    items.length > MAX_UNBLOCKED_ITEMS
      ? Math.max(MIN_STRATUM_TASKS * 5, Math.floor(MAX_BLOCKS / Math.max(1, strata.length)))
      : MAX_UNBLOCKED_ITEMS;
  const emptyPile = (): StratumBlocks => ({ tasks: 0, blocks: [] });
  const piles = new Map(strata.map((stratum) => [stratum, emptyPile()]));
  const rest = emptyPile();
  let block: Float64Array | undefined;
  let task = -1;
  items.forEach((item, index) => {
    if (!block || item.task !== task) {
      task = item.task;
      const pile = (item.inclusion && piles.get(item.inclusion.stratum)) ?? rest;
      const position = pile.tasks++ % most;
      block = pile.blocks[position] ?? new Float64Array(tally.width);
      pile.blocks[position] = block;
    }
    tally.add(item, block, index);
  });
  return [rest, ...piles.values()].map(({ blocks }) => blocks).filter(({ length }) => length > 0);
}

/**
 * The strata that are resampled separately. The others are pooled, which errs towards a wider
 * interval.
 */
function strataOf(items: readonly OfTask[]): SampledStratum[] {
  if (!items[0]?.inclusion) return [];
  const firsts = items.filter(({ task }, index) => task !== items[index - 1]?.task);
  const present = new Set(items.flatMap(({ inclusion }) => inclusion?.stratum ?? []));
  if (items.length < WHOLE_SAMPLE * sumOf(present, ({ size }) => size)) return [];
  const tasks = Map.groupBy(firsts, ({ inclusion }) => inclusion?.stratum);
  const tasksIn = (stratum: SampledStratum) => tasks.get(stratum)?.length ?? 0;
  const large = [...present]
    .filter((stratum) => tasksIn(stratum) >= MIN_STRATUM_TASKS)
    .sort((a, b) => tasksIn(a) - tasksIn(b));
  const pooled = firsts.length - sumOf(large, tasksIn);
  return pooled > 0 && pooled < MIN_STRATUM_TASKS ? large.slice(1) : large;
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
