import { type Chip, type FieldInfo, fieldId } from '../../core/contract/library.ts';
import type { ListedItem } from '../../db/library.ts';
import { Column } from './column.ts';

/** Each item's distinct values. */
export type Values = Column<readonly string[]>;

/** Anything that the Library can show, sort or filter by. Adding one touches nothing else. */
export interface Field extends FieldInfo {
  values(): Values;
  nameOf?(value: string): string;
  /** What to sort by, if not the values' names. Null comes last. */
  ranks?(): Column<number | null>;
  /** One item's cell, if not its values' names, or if it can be had without reading them all. */
  cell?(item: ListedItem): Chip[];
}

export const NONE: readonly never[] = [];

/** The very name of a log's revealing field can be a hint, so it is withheld too. */
export function isRevealing(id: string): boolean {
  return id.startsWith(fieldId.revealing(''));
}

export function nameOf(field: Field, value: string): string {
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
  return Column.of<readonly string[]>(NONE, [...byKey]).merged();
}

export function unionOf([first = valuesFrom([]), ...rest]: Values[]): Values {
  const join = (own: readonly string[], more: readonly string[]) => [...new Set([...own, ...more])];
  return rest.reduce((union, values) => union.with(values, join).merged(), first);
}
