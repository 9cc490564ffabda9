import { sumOf } from './arrays.ts';

/**
 * A part of a sample whose size was fixed by design. Items of one stratum share the same object.
 */
export interface SampledStratum {
  name: string;
  /** How many labelled items the stratum has. A figure may use only some of them. */
  size: number;
}

/**
 * How an item entered a sample with unequal probabilities. Either every item has an `Inclusion`, or
 * none has.
 */
export interface Inclusion {
  /** How many items this one stands for. */
  weight: number;
  stratum: SampledStratum;
}

export function weightOf({ inclusion }: { inclusion?: Inclusion }): number {
  return inclusion ? inclusion.weight : 1;
}

export function totalWeightOf(items: readonly { inclusion?: Inclusion }[]): number {
  return items[0]?.inclusion ? sumOf(items, weightOf) : items.length;
}

export function heaviestOf(items: readonly { inclusion?: Inclusion }[]): number {
  return items[0]?.inclusion ? items.reduce((most, item) => Math.max(most, weightOf(item)), 0) : 1;
}

/** Kish's effective sample size: how many equally weighted items would be as informative. */
export function effectiveCount(weights: readonly number[]): number {
  return sumOf(weights, (each) => each) ** 2 / (sumOf(weights, (each) => each ** 2) || 1);
}

/**
 * How many independent items a weighted share is worth. A sample that happens to lack a rare and
 * heavy kind of item looks far more certain than it is, so this allows for one more such item,
 * whose share of the total weight is `unseen`. With equal weights that changes nothing.
 */
export function sizeBehind(share: number, variance: number, unseen: number): number {
  return (share * (1 - share) + unseen) / (variance + unseen ** 2);
}

/** What each stratum adds to the variance of a weighted mean, by Taylor linearisation. */
export class StratumSums {
  /** For each stratum, the sums of weight, of weight × value, and of each product of those two. */
  private readonly byStratum = new Map<
    SampledStratum,
    Record<'count' | 'weights' | 'amounts' | 'weightSquares' | 'products' | 'squares', number>
  >();

  add({ weight, stratum }: Inclusion, value: number): void {
    let sums = this.byStratum.get(stratum);
    if (!sums) {
      sums = { count: 0, weights: 0, amounts: 0, weightSquares: 0, products: 0, squares: 0 };
      this.byStratum.set(stratum, sums);
    }
    const amount = weight * value;
    sums.count++;
    sums.weights += weight;
    sums.amounts += amount;
    sums.weightSquares += weight ** 2;
    sums.products += weight * amount;
    sums.squares += amount ** 2;
  }

  get weightSquares(): number {
    return sumOf(this.byStratum.values(), (sums) => sums.weightSquares);
  }

  /** The sum of squares of weight × value. */
  get amountSquares(): number {
    return sumOf(this.byStratum.values(), (sums) => sums.squares);
  }

  /**
   * The squared weighted deviations from the mean: in total, and within strata. A stratum's items
   * that the mean leaves out count as zeros, since their number is random.
   */
  spreadAbout(mean: number): { overall: number; within: number } {
    let [overall, within] = [0, 0];
    for (const [stratum, sums] of this.byStratum) {
      const size = Math.max(stratum.size, sums.count);
      const squares = sums.squares - 2 * mean * sums.products + mean ** 2 * sums.weightSquares;
      const lean = (sums.amounts - mean * sums.weights) ** 2 / size;
      overall += squares;
      within += size < 2 ? squares : (Math.max(0, squares - lean) * size) / (size - 1);
    }
    return { overall, within };
  }
}
