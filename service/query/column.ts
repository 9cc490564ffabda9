/** A column in a form that can be copied to another thread. */
export interface ColumnData<Value> {
  kinds: readonly Value[];
  kindByKey: Int32Array;
}

/**
 * A value for every item. Items that are alike share one kind, so work is done once for each kind,
 * and only a pass over integers is left for the items.
 */
export class ItemColumn<Value> {
  /** The first is that of every item of which nothing else is known. */
  readonly kinds: readonly Value[];
  /** By an item's key. It may end before the last of them. */
  private readonly kindByKey: Int32Array;
  private readonly derivations = new Map<string, unknown>();

  private constructor(kinds: readonly Value[], kindByKey: Int32Array) {
    this.kinds = kinds;
    this.kindByKey = kindByKey;
  }

  /** Each key's value is at the same place in `values`. Values that are identical share a kind. */
  static of<Value>(blank: Value, keys: number[] = [], values: Value[] = []) {
    const kinds = new Kinds(blank, blank);
    const kindByKey = indexByKey(keys, (index) => {
      const value = values[index] as Value;
      return kinds.find(value) ?? kinds.add(value, value);
    });
    return new ItemColumn(kinds.values, kindByKey);
  }

  /** The same with a kind for each item, which is quicker where few are alike. */
  static ofEach<Value>(blank: Value, keys: number[], values: Value[]) {
    return new ItemColumn(
      [blank].concat(values),
      indexByKey(keys, (index) => index + 1),
    );
  }

  static ofPairs<Value>(blank: Value, pairs: (readonly [key: number, value: Value])[]) {
    return ItemColumn.of(
      blank,
      pairs.map((pair) => pair[0]),
      pairs.map((pair) => pair[1]),
    );
  }

  static ofGroups<Value>(blank: Value, groups: (readonly [value: Value, keys: number[]])[]) {
    let end = 0;
    for (const [, keys] of groups) for (const key of keys) end = Math.max(end, key + 1);
    const kindByKey = new Int32Array(end);
    groups.forEach(([, keys], index) => {
      for (const key of keys) kindByKey[key] = index + 1;
    });
    return new ItemColumn([blank, ...groups.map(([value]) => value)], kindByKey);
  }

  static fromData<Value>({ kinds, kindByKey }: ColumnData<Value>) {
    return new ItemColumn(kinds, kindByKey);
  }

  toData(): ColumnData<Value> {
    return { kinds: this.kinds, kindByKey: this.kindByKey };
  }

  kindAt(key: number): number {
    return key < this.kindByKey.length ? (this.kindByKey[key] ?? 0) : 0;
  }

  at(key: number): Value {
    return this.kinds[this.kindAt(key)] as Value;
  }

  map<Mapped>(convert: (value: Value) => Mapped): ItemColumn<Mapped> {
    return this.recast(this.kinds.map((value) => convert(value)));
  }

  /** The same items, with these values for its kinds. */
  recast<Other>(kinds: readonly Other[]): ItemColumn<Other> {
    return new ItemColumn(kinds, this.kindByKey);
  }

  /** The same, with one kind for all the values that read the same as JSON. */
  merged(): ItemColumn<Value> {
    const kinds = new Kinds(JSON.stringify(this.kinds[0]), this.kinds[0] as Value);
    const merged = this.kinds.map((value) => {
      const text = JSON.stringify(value);
      return kinds.find(text) ?? kinds.add(text, value);
    });
    if (kinds.values.length === this.kinds.length) return this;
    const kindByKey = this.kindByKey.slice();
    for (let key = 0; key < kindByKey.length; key++) kindByKey[key] = merged[this.kindAt(key)] ?? 0;
    return new ItemColumn(kinds.values, kindByKey);
  }

  /** It has a kind for each pair of kinds that some item has. */
  with<Other, Joined>(other: ItemColumn<Other>, join: (own: Value, other: Other) => Joined) {
    const kinds = new Kinds(0, join(this.kinds[0] as Value, other.kinds[0] as Other));
    const kindByKey = new Int32Array(Math.max(this.kindByKey.length, other.kindByKey.length));
    for (let key = 0; key < kindByKey.length; key++) {
      const pair = this.kindAt(key) * other.kinds.length + other.kindAt(key);
      kindByKey[key] = kinds.find(pair) ?? kinds.add(pair, join(this.at(key), other.at(key)));
    }
    return new ItemColumn(kinds.values, kindByKey);
  }

  /** For each item, the key of the first that is of its kind. Null for the blank kind. */
  representatives(): ItemColumn<number | null> {
    const firsts: (number | null)[] = this.kinds.map(() => null);
    for (let key = this.kindByKey.length - 1; key >= 0; key--) firsts[this.kindAt(key)] = key;
    firsts[0] = null;
    return this.recast(firsts);
  }

  /** The result of `work`, kept for as long as this column is. */
  derive<Result>(name: string, work: () => Result): Result {
    if (!this.derivations.has(name)) this.derivations.set(name, work());
    return this.derivations.get(name) as Result;
  }

  filter(keys: Int32Array, isWanted: (value: Value) => boolean): Int32Array {
    const wanted = this.kinds.map((value) => isWanted(value));
    if (!wanted.includes(true)) return new Int32Array();
    const kept = new Int32Array(keys.length);
    let count = 0;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] ?? 0;
      if (wanted[this.kindAt(key)]) kept[count++] = key;
    }
    return kept.subarray(0, count);
  }

  /** How many of these items there are of each kind. */
  tally(keys: Int32Array): Int32Array {
    const counts = new Int32Array(this.kinds.length);
    for (let index = 0; index < keys.length; index++)
      increment(counts, this.kindAt(keys[index] ?? 0));
    return counts;
  }
}

function indexByKey(keys: number[], kindOf: (index: number) => number): Int32Array {
  let end = 0;
  for (let index = 0; index < keys.length; index++) end = Math.max(end, (keys[index] ?? 0) + 1);
  const kindByKey = new Int32Array(end);
  for (let index = 0; index < keys.length; index++) kindByKey[keys[index] ?? 0] = kindOf(index);
  return kindByKey;
}

/** Returns the count as it was before. */
export function increment(counts: Int32Array, index: number, by = 1): number {
  const before = counts[index] ?? 0;
  counts[index] = before + by;
  return before;
}

class Kinds<Name, Value> {
  readonly values: Value[];
  private readonly byName: Map<Name, number>;

  constructor(name: Name, blank: Value) {
    this.values = [blank];
    this.byName = new Map([[name, 0]]);
  }

  find(name: Name): number | undefined {
    return this.byName.get(name);
  }

  add(name: Name, value: Value): number {
    this.byName.set(name, this.values.length);
    return this.values.push(value) - 1;
  }
}
