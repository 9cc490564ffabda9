/**
 * The index must be in range: one read outside the array would deoptimise this function for every
 * caller.
 */
export function at(sums: Float64Array, index: number): number {
  return sums[index] ?? 0;
}

export function addTo(sums: Float64Array, index: number, amount: number): void {
  sums[index] = (sums[index] ?? 0) + amount;
}

/** Builds an array from a callback. `Float64Array.from` does the same several times more slowly. */
export function column(length: number, valueAt: (index: number) => number): Float64Array {
  const values = new Float64Array(length);
  for (let index = 0; index < length; index++) values[index] = valueAt(index);
  return values;
}

export function total(values: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += at(values, index);
  return sum;
}

export function sumOf<Item>(items: Iterable<Item>, amount: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += amount(item);
  return sum;
}

export function countOf<Item>(items: readonly Item[], counts: (item: Item) => boolean): number {
  return items.reduce((count, item) => (counts(item) ? count + 1 : count), 0);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** The first position whose value is at least `wanted`, or the length if there is none. */
export function firstAtLeast(ascending: Float64Array, wanted: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (at(ascending, middle) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
