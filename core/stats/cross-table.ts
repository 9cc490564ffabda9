import { TaskMean } from './task-mean.ts';

interface Cell {
  first: number;
  second: number;
  count: number;
  position: number;
}

/** Two sources' answers on the same items. It keeps the items' tasks, for the intervals. */
export class CrossTable {
  /** Only those that hold an item. */
  readonly cells: Cell[] = [];
  size = 0;
  private readonly categories: number;
  private readonly byKey: (Cell | undefined)[] = [];
  /** For each item, twice its cell's position, plus 1 if it is the first of its task. */
  private items = new Int32Array(16);
  private lastTask = -1;

  constructor(categories: number) {
    this.categories = categories;
  }

  add(task: number, first: number, second: number): void {
    const key = first * this.categories + second;
    let cell = this.byKey[key];
    if (!cell) {
      cell = { first, second, count: 0, position: this.cells.length };
      this.byKey[key] = cell;
      this.cells.push(cell);
    }
    cell.count++;
    if (this.size === this.items.length) {
      const grown = new Int32Array(this.size * 4);
      grown.set(this.items);
      this.items = grown;
    }
    this.items[this.size++] = cell.position * 2 + (task === this.lastTask ? 0 : 1);
    this.lastTask = task;
  }

  toMatrix(): number[][] {
    const line = Array.from({ length: this.categories }, (_, category) => category);
    return line.map((first) =>
      line.map((second) => this.byKey[first * this.categories + second]?.count ?? 0),
    );
  }

  /** The mean over items of a value that depends on their cell. Null leaves a cell out. */
  mean(value: (first: number, second: number) => number | boolean | null): TaskMean {
    const values = new Float64Array(
      this.cells.map(({ first, second }) => Number(value(first, second) ?? Number.NaN)),
    );
    const mean = new TaskMean();
    let task = 0;
    for (let index = 0; index < this.size; index++) {
      const item = this.items[index] ?? 0;
      const amount = values[item >> 1] ?? Number.NaN;
      task += item & 1;
      if (!Number.isNaN(amount)) mean.add(task, amount);
    }
    return mean;
  }
}
