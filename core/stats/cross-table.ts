import { at } from './arrays.ts';
import { type Inclusion, weightOf } from './inclusion.ts';
import { actingAlike, type OfTask, TaskMean } from './task-mean.ts';

interface Cell {
  first: number;
  second: number;
  count: number;
  /** The total weight of the cell's items. */
  weight: number;
  heaviest: number;
  position: number;
}

/** A stratum with fewer labels than this may hold answers that its sample does not show. */
const THIN_STRATUM = 5;

/** An item's value, given its cell. Null leaves the item out. */
type CellValue = (first: number, second: number) => number | boolean | null;

/**
 * Two sources' answers on the same items. The items' tasks are kept, since intervals depend on
 * them.
 */
export class CrossTable {
  /** Only the cells that hold an item. */
  readonly cells: Cell[] = [];
  size = 0;
  weight = 0;
  readonly categories: number;
  private readonly byKey: (Cell | undefined)[] = [];
  /** For each item, twice its cell's position, plus 1 if it is the first of its task. */
  private items = new Int32Array(16);
  private readonly inclusions: Inclusion[] = [];
  private lastTask = -1;
  /**
   * How many items the latest task has so far. The next field sums the square of that count over
   * tasks.
   */
  private attempts = 0;
  private attemptSquares = 0;
  private heaviestOfThin = 0;

  constructor(categories: number) {
    this.categories = categories;
  }

  add(item: OfTask, first: number, second: number): void {
    const key = first * this.categories + second;
    let cell = this.byKey[key];
    if (!cell) {
      cell = { first, second, count: 0, weight: 0, heaviest: 0, position: this.cells.length };
      this.byKey[key] = cell;
      this.cells.push(cell);
    }
    const weight = weightOf(item);
    cell.count++;
    cell.weight += weight;
    this.weight += weight;
    if (item.inclusion) {
      cell.heaviest = Math.max(cell.heaviest, weight);
      this.inclusions.push(item.inclusion);
      if (item.inclusion.stratum.size < THIN_STRATUM)
        this.heaviestOfThin = Math.max(this.heaviestOfThin, weight);
    }
    if (this.size === this.items.length) {
      const grown = new Int32Array(this.size * 4);
      grown.set(this.items);
      this.items = grown;
    }
    this.items[this.size++] = cell.position * 2 + (item.task === this.lastTask ? 0 : 1);
    this.attempts = item.task === this.lastTask ? this.attempts + 1 : 1;
    this.attemptSquares += 2 * this.attempts - 1;
    this.lastTask = item.task;
  }

  get isWeighted(): boolean {
    return this.inclusions.length > 0;
  }

  toMatrix(of: 'count' | 'weight' = 'count'): number[][] {
    const line = Array.from({ length: this.categories }, (_, category) => category);
    return line.map((first) =>
      line.map((second) => this.byKey[first * this.categories + second]?.[of] ?? 0),
    );
  }

  /** The mean over items of a value that depends on their cell. */
  mean(value: CellValue): TaskMean {
    const values = new Float64Array(
      this.cells.map(({ first, second }) => Number(value(first, second) ?? Number.NaN)),
    );
    const { items, inclusions, isWeighted } = this;
    const mean = new TaskMean();
    if (!isWeighted && this.attemptSquares === this.size) {
      for (const { position, count } of this.cells) {
        if (!Number.isNaN(at(values, position))) mean.addAlike(at(values, position), count);
      }
      return mean;
    }
    let task = 0;
    for (let index = 0; index < this.size; index++) {
      const item = items[index] ?? 0;
      const amount = values[item >> 1] ?? Number.NaN;
      task += item & 1;
      if (!Number.isNaN(amount)) mean.add(task, amount, isWeighted ? inclusions[index] : undefined);
    }
    return mean;
  }

  /**
   * Like `mean`, for the hits and misses of a second source whose answers may have defined the
   * strata.
   */
  share(isHit: CellValue): TaskMean {
    const mean = this.mean(isHit);
    if (this.isWeighted) mean.heaviestAs = [this.heaviestAs(0, isHit), this.heaviestAs(1, isHit)];
    return mean;
  }

  /** The weight that one more task could have, if the second source gave it this answer. */
  unseenWeightWith(second: number): number {
    const own = this.cells.filter((cell) => cell.second === second);
    const weights = (own.length > 0 ? own : this.cells).map(({ heaviest }) => heaviest);
    return (
      Math.max(1, this.heaviestOfThin, ...weights) * actingAlike(this.attemptSquares / this.size)
    );
  }

  /** The heaviest item that would have this value, had the first source answered otherwise. */
  private heaviestAs(wanted: number, value: CellValue): number {
    let found = this.heaviestOfThin;
    for (const { second, heaviest } of this.cells) {
      for (let first = 0; first < this.categories && heaviest > found; first++) {
        if (Number(value(first, second) ?? Number.NaN) === wanted) found = heaviest;
      }
    }
    return found;
  }
}
