import { TaskMean } from './task-mean.ts';

export interface Cell {
  first: number;
  second: number;
  count: number;
}

/** Two sources' answers on the same items. It keeps each item's task, for the intervals. */
export class CrossTable {
  /** Only those that hold an item. */
  readonly cells: Cell[] = [];
  private readonly categories: number;
  private readonly positions = new Map<number, number>();
  private readonly itemCells: number[] = [];
  private readonly itemTasks: number[] = [];

  constructor(categories: number) {
    this.categories = categories;
  }

  get size(): number {
    return this.itemCells.length;
  }

  add(task: number, first: number, second: number): void {
    const key = first * this.categories + second;
    const position = this.positions.get(key) ?? this.cells.length;
    const cell = this.cells[position];
    if (cell) cell.count++;
    else {
      this.cells.push({ first, second, count: 1 });
      this.positions.set(key, position);
    }
    this.itemCells.push(position);
    this.itemTasks.push(task);
  }

  toMatrix(): number[][] {
    const line = Array.from({ length: this.categories }, (_, category) => category);
    const count = (key: number) => this.cells[this.positions.get(key) ?? -1]?.count ?? 0;
    return line.map((first) => line.map((second) => count(first * this.categories + second)));
  }

  /** The mean over items of a value that depends on their cell. Null leaves a cell out. */
  mean(value: (first: number, second: number) => number | boolean | null): TaskMean {
    const values = Float64Array.from(this.cells, ({ first, second }) =>
      Number(value(first, second) ?? Number.NaN),
    );
    const mean = new TaskMean();
    for (let item = 0; item < this.size; item++) {
      const amount = values[this.itemCells[item] ?? 0] ?? Number.NaN;
      if (!Number.isNaN(amount)) mean.add(this.itemTasks[item] ?? 0, amount);
    }
    return mean;
  }
}
