import { type Chip, type FieldInfo, fieldId } from '../../core/contract/library.ts';
import type { ListedItem } from '../../db/library.ts';

export type Reader<Value> = (item: ListedItem) => Value;

/** Anything that the Library can show, sort or filter by. Adding one touches nothing else. */
export interface Field extends FieldInfo {
  /** Loads what it takes to read every item's distinct values. */
  values(): Reader<readonly string[]>;
  nameOf?(value: string): string;
  /** What to sort by, if not the values' names. Null comes last. */
  ranks?(): Reader<number | null>;
  /** One item's cell, if not its values' names. */
  cell?: Reader<Chip[]>;
}

export const NONE: readonly never[] = [];

/** The very name of a log's revealing field can be a hint, so it is withheld too. */
export function isRevealing(id: string): boolean {
  return id.startsWith(fieldId.revealing(''));
}

export function nameOf(field: Field, value: string): string {
  return field.nameOf?.(value) ?? value;
}

/** Reads from pairs of an item's key and one of its values. */
export function readerOf(pairs: Iterable<readonly [number, string]>): Reader<readonly string[]> {
  const byKey = new Map<number, string[]>();
  for (const [key, value] of pairs) {
    const values = byKey.get(key);
    if (!values) byKey.set(key, [value]);
    else if (!values.includes(value)) values.push(value);
  }
  return ({ key }) => byKey.get(key) ?? NONE;
}
