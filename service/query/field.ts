import { type Chip, type FieldInfo, fieldId } from '../../core/contract/library.ts';
import type { ListedItem } from '../../db/library/library.ts';
import { ItemColumn, increment } from './column.ts';
import type { Ranks } from './order.ts';

/** Each item's distinct values. */
export type Values = ItemColumn<readonly string[]>;

/** Anything that the Library can show, sort or filter by. Adding one touches nothing else. */
export interface QueryField extends FieldInfo {
  values(): Values;
  nameOf?(value: string): string;
  /** What to sort by, if not the values' names. */
  ranks?(): Ranks;
  /** One item's cell, if not its values' names, or if it can be had without reading them all. */
  cell?(item: ListedItem): Chip[];
}

export const NONE: readonly never[] = [];

/** The very name of a log's revealing field can be a hint, so it is withheld too. */
export function isRevealing(id: string): boolean {
  return id.startsWith(fieldId.revealing(''));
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
