import { tCritical, ZERO_VARIANCE } from './figure.ts';

/**
 * Anything that a statistic counts. Tasks are numbered from 0. Items of one task are not independent, and every list of items
 * keeps them next to each other, so that a task's total needs no lookup.
 */
export interface OfTask {
  task: number;
}

/** A running mean that also learns how much less its items say because they share tasks. */
export class TaskMean {
  count = 0;
  tasks = 0;
  sum = 0;
  private weight = 0;
  private squares = 0;
  private weighted = false;
  private task = -1;
  private taskSum = 0;
  private taskWeight = 0;
  /** Over tasks: Σ sum², Σ sum × weight and Σ weight². */
  private sumSquares = 0;
  private products = 0;
  private weightSquares = 0;

  add(task: number, value: number, weight = 1): void {
    if (task !== this.task) {
      this.task = task;
      this.tasks++;
      this.taskSum = 0;
      this.taskWeight = 0;
    }
    const amount = value * weight;
    this.sumSquares += amount * (2 * this.taskSum + amount);
    this.products += amount * this.taskWeight + weight * (this.taskSum + amount);
    this.weightSquares += weight * (2 * this.taskWeight + weight);
    this.taskSum += amount;
    this.taskWeight += weight;
    this.count++;
    this.sum += amount;
    this.weight += weight;
    this.squares += amount * value;
    if (weight !== 1) this.weighted = true;
  }

  get mean(): number {
    return this.sum / this.weight;
  }

  /** With divisor n. */
  get variance(): number {
    return Math.max(0, this.squares / this.weight - this.mean ** 2);
  }

  /**
   * The factor by which a variance that assumes independent, equally weighted items must grow. It
   * is the design effect (the closed form of what resampling tasks would show, never under 1), with
   * Korn and Graubard's allowance for few tasks. It is infinite when one task holds every item.
   */
  get inflation(): number {
    const { count, tasks, mean, variance, weight } = this;
    if (count < 2 || (tasks === count && !this.weighted)) return 1;
    if (tasks < 2) return Infinity;
    const fewTasks = (tCritical(tasks - 1) / tCritical(count - 1)) ** 2;
    // Equal values say nothing about how alike a task's items are, so assume the worst.
    if (variance <= (ZERO_VARIANCE * this.squares) / weight) {
      return (fewTasks * count * this.weightSquares) / weight ** 2;
    }
    const spread = this.sumSquares - 2 * mean * this.products + mean ** 2 * this.weightSquares;
    const byTask = ((spread / weight ** 2) * tasks) / (tasks - 1);
    return fewTasks * Math.max(1, byTask / (variance / (count - 1)));
  }
}

/** Items whose value is null are left out. */
export function meanOf<Item extends OfTask>(
  items: readonly Item[],
  value: (item: Item, index: number) => number | boolean | null,
): TaskMean {
  const mean = new TaskMean();
  items.forEach((item, index) => {
    const amount = value(item, index);
    if (amount !== null) mean.add(item.task, Number(amount));
  });
  return mean;
}

export function countTasks(items: readonly OfTask[]): number {
  return meanOf(items, () => 0).tasks;
}
