import { firstAtLeast } from '../../core/stats/arrays.ts';
import { sortKey } from '../../db/items/items.ts';
import type { Steps } from '../runtime/gradual.ts';
import { type ItemColumn, increment } from './column.ts';

/** What items are sorted by. Those with null come last either way. */
export type Ranks = ItemColumn<number | null>;

const COMPARISONS_IN_A_STEP = 4096;

/** The form in which names are compared. */
export function comparable(name: string): string {
  return sortKey(name.toLowerCase());
}

/** The indexes of these texts in rising order. It is a merge sort, since the built-in cannot pause. */
function* textOrder(texts: readonly string[]): Steps<Int32Array> {
  const { length } = texts;
  let from = new Int32Array(length).map((_, index) => index);
  let to = new Int32Array(length);
  for (let width = 1; width < length; width *= 2, [from, to] = [to, from]) {
    for (let start = 0; start < length; start += 2 * width) {
      const middle = Math.min(start + width, length);
      const end = Math.min(middle + width, length);
      for (let at = start, left = start, right = middle; at < end; at++) {
        const isLeft =
          right === end ||
          (left < middle && (texts[from[left] ?? 0] ?? '') <= (texts[from[right] ?? 0] ?? ''));
        to[at] = from[isLeft ? left++ : right++] ?? 0;
        if (at % COMPARISONS_IN_A_STEP === 0) yield;
      }
    }
  }
  return from;
}

/** A rank for each of these `comparable` texts. Equal ones share theirs, and an empty one has none. */
export function* rankTexts(texts: readonly string[]): Steps<(number | null)[]> {
  const order = yield* textOrder(texts);
  const ranks = new Array<number | null>(texts.length).fill(null);
  let [last, rank] = ['', 0];
  for (let at = 0; at < order.length; at++) {
    const index = order[at] ?? 0;
    const text = texts[index] ?? '';
    if (text !== last) [last, rank] = [text, rank + 1];
    if (text !== '') ranks[index] = rank;
    if (at % COMPARISONS_IN_A_STEP === 0) yield;
  }
  return ranks;
}

/** Each kind's place among them all, from 0. One with no rank is at `end`. */
export function sortPositions(ranks: Ranks): { places: Int32Array; end: number } {
  return ranks.derive('places', () => {
    const rising = new Float64Array(ranks.kinds.filter((rank) => rank !== null)).sort();
    const places = ranks.kinds.map((rank) =>
      firstAtLeast(rising, rank ?? Number.POSITIVE_INFINITY),
    );
    return { places: new Int32Array(places), end: rising.length };
  });
}

/** Ties keep their order. It is a counting sort. */
export function sortedBy(ranks: Ranks, keys: Int32Array, descending: boolean): Int32Array {
  const { places, end } = sortPositions(ranks);
  const turns = descending ? places.map((place) => (place < end ? end - 1 - place : end)) : places;
  const turnAt = keys.map((key) => turns[ranks.kindAt(key)] ?? end);
  const starts = new Int32Array(end + 2);
  for (let at = 0; at < keys.length; at++) increment(starts, (turnAt[at] ?? 0) + 1);
  for (let turn = 1; turn <= end; turn++) increment(starts, turn, starts[turn - 1]);
  const sorted = new Int32Array(keys.length);
  for (let at = 0; at < keys.length; at++)
    sorted[increment(starts, turnAt[at] ?? 0)] = keys[at] ?? 0;
  return sorted;
}
