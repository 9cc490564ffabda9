import type { Chip } from '../../core/contract/library.ts';
import type { Exposure } from '../../core/model/label.ts';
import type { FieldInfo } from '../../core/query/fields.ts';
import type { ListedItem } from '../../db/library/library.ts';
import { ItemColumn, increment } from './column.ts';

/** Each item's distinct values. */
export type Values = ItemColumn<readonly string[]>;

/** What items are sorted by. Those with null come last either way. */
export type Ranks = ItemColumn<number | null>;

/** Anything that trajectories can be shown, sorted or filtered by. Adding one touches nothing else. */
export interface QueryField extends FieldInfo {
  values(): Values;
  /** Only the log decides it, and no label, verdict or other opinion. */
  isFromLog?: boolean;
  /** The values that it can have even while no item does. */
  choices?: string[];
  nameOf?(value: string): string;
  nameOfNone?: string;
  /** What filtering by one value gives away, where that is less than `reveals`. */
  revealsOf?(value: string | null): Exposure[] | undefined;
  /** What to sort by, if not the values' names. */
  ranks?(): Ranks;
  /** One item's cell, if not its values' names, or if it can be had without reading them all. */
  cell?(item: ListedItem): Chip[];
}

export const NONE: readonly never[] = [];

export const PLAIN_FIELD = {
  group: 'Trajectory',
  reveals: [],
  look: 'text',
  isFacet: true,
} satisfies Partial<QueryField>;

/** For a field whose values are known beforehand. */
export function namedValues(names: Map<string, string>): Pick<QueryField, 'choices' | 'nameOf'> {
  return { choices: [...names.keys()], nameOf: (value) => names.get(value) ?? value };
}

export function valueName(field: QueryField, value: string): string {
  return field.nameOf?.(value) ?? value;
}

/** From pairs of an item's key and one of its values. */
export function valuesFrom(pairs: (readonly [number, string])[]): Values {
  const byKey = new Map<number, string[]>();
  for (const [key, value] of pairs) {
    const values = byKey.get(key);
    if (!values) byKey.set(key, [value]);
    else if (!values.includes(value)) values.push(value);
  }
  return ItemColumn.ofPairs<readonly string[]>(NONE, [...byKey]).merged();
}

export function unionOf([first = valuesFrom([]), ...rest]: Values[]): Values {
  const join = (own: readonly string[], more: readonly string[]) => [...new Set([...own, ...more])];
  return rest.reduce((union, values) => union.with(values, join).merged(), first);
}

/** The items that have one of these values. Null stands for having none. */
export function withAnyOf(column: Values, keys: Int32Array, wanted: (string | null)[]): Int32Array {
  return column.filter(keys, (own) =>
    own.length === 0 ? wanted.includes(null) : own.some((value) => wanted.includes(value)),
  );
}

/** Lists of tools make tens of thousands of kinds, so each of their values is looked up only once. */
export function codesOf(column: Values) {
  return column.derive('codes', () => {
    const names = new Map<string | null, number>();
    const codes: number[] = [];
    const ends = column.kinds.map((values) => {
      for (const value of values.length === 0 ? [null] : values) {
        if (!names.has(value)) names.set(value, names.size);
        codes.push(names.get(value) ?? 0);
      }
      return codes.length;
    });
    return { names, codes, ends };
  });
}

/** How many of these items have each value. Those with none count towards null. */
export function countValues(column: Values, keys: Int32Array): Map<string | null, number> {
  const { names, codes, ends } = codesOf(column);
  const counts = new Int32Array(names.size);
  const tally = column.tally(keys);
  for (let kind = 0, at = 0; kind < ends.length; kind++) {
    for (; at < (ends[kind] ?? 0); at++) increment(counts, codes[at] ?? 0, tally[kind]);
  }
  const found = new Map<string | null, number>();
  for (const [name, code] of names) if (counts[code]) found.set(name, counts[code]);
  return found;
}
