import { firstAtLeast } from '../../core/stats/arrays.ts';
import { sortKey } from '../../db/items/items.ts';
import { increment } from './column.ts';
import { type QueryField, type Ranks, valueName } from './field.ts';

/** The form in which names are compared. */
export function comparable(name: string): string {
  return sortKey(name.toLowerCase());
}

/** A rank for each of these `comparable` texts. Equal ones share theirs, and an empty one has none. */
export function rankTexts(texts: readonly string[]): (number | null)[] {
  const rising = [...new Set(texts).add('')].sort();
  const ranks = new Map(rising.map((text, rank) => [text, rank]));
  return texts.map((text) => ranks.get(text) || null);
}

export function ranksByName(field: QueryField): Ranks {
  const values = field.values();
  return values.derive(`ranks of ${field.id}`, () => {
    const names = values.kinds.map((own) => own.map((value) => valueName(field, value)).join(', '));
    return values.recast(rankTexts(names.map(comparable)));
  });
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
