import { clamp } from './arrays.ts';
import { type Figure, Z } from './figure.ts';

/** A running mean of differences between paired shares, each from −1 to 1. */
export class PairedDifference {
  pairs = 0;
  positive = 0;
  negative = 0;
  private sum = 0;
  private squares = 0;

  add(difference: number): void {
    this.pairs++;
    this.sum += difference;
    this.squares += difference ** 2;
    if (difference > 0) this.positive++;
    if (difference < 0) this.negative++;
  }

  /**
   * Bonett and Price's interval: Wald's, after adding one discordant pair each way. Unlike Wald's,
   * it keeps its coverage with few discordant pairs, and has a width with none.
   */
  get figure(): Figure {
    const size = this.pairs + 2;
    const centre = this.sum / size;
    const margin = Z * Math.sqrt(((this.squares + 2) / size - centre ** 2) / size);
    const interval = { low: clamp(centre - margin, -1, 1), high: clamp(centre + margin, -1, 1) };
    return { value: this.sum / this.pairs, interval, method: 'bonett-price' };
  }
}
