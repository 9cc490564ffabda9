import { type Figure, type Interval, Z } from './figure.ts';
import type { Maybe } from './reasons.ts';

/** `sum` hits among `count` items, which are worth `count / inflation` independent items. */
interface Hits {
  sum: number;
  count: number;
  inflation: number;
}

interface Samples {
  /** From the validation set. */
  recall: Hits;
  specificity: Hits;
  /** From the items whose rate is wanted. */
  flagged: Hits;
}

/**
 * Corrects the flagged rate for the judge's error rates, which must be the same in both samples.
 * The result is not clipped.
 */
export function roganGladen(samples: Samples): Maybe<Figure> {
  const { recall, specificity, flagged } = samples;
  if (flagged.count === 0) return 'no_data';
  if (recall.count === 0 || specificity.count === 0) return 'one_class';
  if (!beatsChance(recall, specificity)) return 'uninformative_judge';
  const value = correct(rateOf(flagged), rateOf(recall), rateOf(specificity));
  return { value, interval: langReiczigel(samples), method: 'lang-reiczigel' };
}

/** Lang and Reiczigel (2014), which counts the sampling error of both samples. */
function langReiczigel(samples: Samples): Maybe<Interval> {
  if (Object.values(samples).some(({ inflation }) => inflation === Infinity)) {
    return 'too_few_items';
  }
  const flagged = smooth(samples.flagged, Z ** 2 / 2);
  const recall = smooth(samples.recall, 1);
  const specificity = smooth(samples.specificity, 1);
  if (!beatsChance(recall, specificity)) return 'uninformative_judge';
  const rate = correct(rateOf(flagged), rateOf(recall), rateOf(specificity));
  const [ofPositives, ofNegatives] = [varianceOf(recall), varianceOf(specificity)];
  const centre = rate + 2 * Z ** 2 * (rate * ofPositives - (1 - rate) * ofNegatives);
  const variance = varianceOf(flagged) + rate ** 2 * ofPositives + (1 - rate) ** 2 * ofNegatives;
  const margin = (Z * Math.sqrt(variance)) / (rateOf(recall) + rateOf(specificity) - 1);
  return { low: centre - margin, high: centre + margin };
}

function correct(flagged: number, recall: number, specificity: number): number {
  return (flagged + specificity - 1) / (recall + specificity - 1);
}

/** Compares whole counts, so that rounding cannot decide for a judge that is exactly at chance. */
function beatsChance(recall: Hits, specificity: Hits): boolean {
  const misses = (recall.count - recall.sum) * (specificity.count - specificity.sum);
  return recall.sum * specificity.sum > misses;
}

function smooth({ sum, count, inflation }: Hits, added: number): Hits {
  return { sum: sum / inflation + added, count: count / inflation + 2 * added, inflation: 1 };
}

function rateOf({ sum, count }: Hits): number {
  return sum / count;
}

function varianceOf(hits: Hits): number {
  return (rateOf(hits) * (1 - rateOf(hits))) / hits.count;
}
