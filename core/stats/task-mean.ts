import { tCritical, ZERO_VARIANCE } from './figure.ts';
import { type Inclusion, StratumSums, sizeBehind } from './inclusion.ts';

/**
 * Anything that a statistic counts. Tasks are numbered from 0. Items of one task are not
 * independent, and every list keeps them adjacent, so that a task's total needs no lookup.
 */
export interface OfTask {
  task: number;
  inclusion?: Inclusion;
}

/** A running mean that also tracks its design effect, from its items' tasks, weights and strata. */
export class TaskMean {
  count = 0;
  tasks = 0;
  /** The unweighted sum of the values. The mean is weighted. */
  sum = 0;
  weight = 0;
  /**
   * The weight of the heaviest item that could have been a zero, and a one, if the caller knows of
   * heavier ones than were added.
   */
  heaviestAs: readonly [zero: number, one: number] = [0, 0];
  private heaviest = 0;
  private amount = 0;
  private squares = 0;
  private strata: StratumSums | undefined;
  private task = -1;
  private taskSum = 0;
  private taskWeight = 0;
  /** Over tasks: Σ sum², Σ sum × weight and Σ weight². */
  private sumSquares = 0;
  private products = 0;
  private weightSquares = 0;

  add(task: number, value: number, inclusion?: Inclusion): void {
    if (task !== this.task) {
      this.task = task;
      this.tasks++;
      this.taskSum = 0;
      this.taskWeight = 0;
    }
    const weight = inclusion ? inclusion.weight : 1;
    const amount = value * weight;
    this.sumSquares += amount * (2 * this.taskSum + amount);
    this.products += amount * this.taskWeight + weight * (this.taskSum + amount);
    this.weightSquares += weight * (2 * this.taskWeight + weight);
    this.taskSum += amount;
    this.taskWeight += weight;
    this.count++;
    this.sum += value;
    this.amount += amount;
    this.weight += weight;
    this.squares += amount * value;
    if (!inclusion) return;
    this.heaviest = Math.max(this.heaviest, weight);
    this.strata ??= new StratumSums();
    this.strata.add(inclusion, value);
  }

  /** Adds `count` unweighted items with the same value, each from a different task. */
  addAlike(value: number, count: number): void {
    this.count += count;
    this.tasks += count;
    this.weight += count;
    this.sum += value * count;
    this.amount += value * count;
    this.squares += value ** 2 * count;
  }

  get isWeighted(): boolean {
    return this.strata !== undefined;
  }

  get mean(): number {
    return this.amount / this.weight;
  }

  /** With divisor n. */
  get variance(): number {
    return Math.max(0, this.squares / this.weight - this.mean ** 2);
  }

  /**
   * The factor by which to multiply a variance that assumes independent, equally weighted items. It
   * is the design effect (the closed form of what resampling tasks would show), with Korn and
   * Graubard's allowance for few tasks. Only strata can take it under 1. It is infinite when one
   * task holds every item.
   */
  get inflation(): number {
    const { count, tasks, mean, variance, weight, strata } = this;
    if (count < 2 || (tasks === count && !strata)) return 1;
    if (tasks < 2) return Infinity;
    const fewTasks = (tCritical(tasks - 1) / tCritical(count - 1)) ** 2;
    // If all values are equal, nothing shows how alike a task's items are, so they are assumed
    // identical.
    if (this.isConstant) return (fewTasks * count * this.weightSquares) / weight ** 2;
    const spread = this.sumSquares - 2 * mean * this.products + mean ** 2 * this.weightSquares;
    const byTask = ((spread / weight ** 2) * tasks) / (tasks - 1);
    const independent = variance / (count - 1);
    if (!strata) return fewTasks * Math.max(1, byTask / independent);
    const { overall, within } = strata.spreadAbout(mean);
    const fromTasks = byTask - ((overall / weight ** 2) * count) / (count - 1);
    return (fewTasks * (within / weight ** 2 + Math.max(0, fromTasks))) / independent;
  }

  /**
   * Like `inflation`, for zeros and ones. It also allows for an unseen heavy item or whole task of
   * the rarer value.
   */
  get shareInflation(): number {
    const { count, tasks, mean, variance, weight, strata, inflation } = this;
    if ((!strata && tasks === count) || inflation === Infinity || count < 2) return inflation;
    const attempts = this.weightSquares / (strata?.weightSquares ?? count);
    const heaviest = strata ? this.heaviestAs[mean < 0.5 ? 1 : 0] || this.heaviest : 1;
    const fewTasks = this.isConstant ? (inflation * weight ** 2) / count / this.weightSquares : 1;
    const size = sizeBehind(mean, (variance * inflation) / count, (heaviest * attempts) / weight);
    return (fewTasks * count) / size;
  }

  /** For weighted zeros and ones: how many equally weighted items each kind is worth (Kish). */
  get effectiveCounts(): [zeros: number, ones: number] | null {
    const { strata, amount, weight } = this;
    if (!strata || amount === 0 || amount === weight) return null;
    const { weightSquares, amountSquares } = strata;
    return [(weight - amount) ** 2 / (weightSquares - amountSquares), amount ** 2 / amountSquares];
  }

  private get isConstant(): boolean {
    return this.variance <= (ZERO_VARIANCE * this.squares) / this.weight;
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
    if (amount !== null) mean.add(item.task, Number(amount), item.inclusion);
  });
  return mean;
}

export function countTasks(items: readonly OfTask[]): number {
  let [tasks, last] = [0, -1];
  for (const { task } of items) {
    if (task !== last) tasks++;
    last = task;
  }
  return tasks;
}

/**
 * How many of a task's attempts are expected to share a rare outcome: one, and half of the others.
 */
export function actingAlike(attempts: number): number {
  return (1 + attempts) / 2;
}

/** `actingAlike` for the typical task among these items. */
export function attemptsAlike(items: readonly OfTask[]): number {
  let [sum, run, last] = [0, 0, -1];
  for (const { task } of items) {
    run = task === last ? run + 1 : 1;
    sum += 2 * run - 1;
    last = task;
  }
  return actingAlike(sum / items.length || 1);
}
