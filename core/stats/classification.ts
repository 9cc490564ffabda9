import type { CrossTable } from './cross-table.ts';
import type { Figure } from './figure.ts';
import { isReason, type Maybe, type ReasonCode } from './reasons.ts';
import type { TaskMean } from './task-mean.ts';
import { proportion } from './wilson.ts';

export interface Confusion {
  tp: number;
  fp: number;
  fn: number;
  tn: number;
}

export interface Proportion {
  figure: Maybe<Figure>;
  count: number;
  total: number;
}

interface Classification {
  confusion: Confusion;
  precision: Proportion;
  recall: Proportion;
  specificity: Proportion;
  npv: Proportion;
  f1: Maybe<Figure>;
  balancedAccuracy: Maybe<Figure>;
}

export function confusionCellOf(truth: boolean, flagged: boolean): keyof Confusion {
  if (truth) return flagged ? 'tp' : 'fn';
  return flagged ? 'fp' : 'tn';
}

export function toProportion(hits: TaskMean, ifEmpty?: ReasonCode): Proportion {
  return { figure: proportion(hits, ifEmpty), count: hits.sum, total: hits.count };
}

/** The table has the reference first and the judge second. */
export function classify(
  table: CrossTable,
  isPositive: (category: number) => boolean,
): Classification {
  const why = (reason: ReasonCode) => (table.size === 0 ? 'no_data' : reason);
  const share = (hit: keyof Confusion, misses: (keyof Confusion)[], ifEmpty: ReasonCode) => {
    const hits = table.share((reference, verdict) => {
      const cell = confusionCellOf(isPositive(reference), isPositive(verdict));
      return cell === hit || (misses.includes(cell) ? false : null);
    });
    return toProportion(hits, why(ifEmpty));
  };
  const recall = share('tp', ['fn'], 'no_positives');
  const specificity = share('tn', ['fp'], 'no_negatives');
  return {
    confusion: {
      tp: recall.count,
      fp: specificity.total - specificity.count,
      fn: recall.total - recall.count,
      tn: specificity.count,
    },
    precision: share('tp', ['fp'], 'no_predicted_positives'),
    recall,
    specificity,
    npv: share('tn', ['fn'], 'no_predicted_negatives'),
    f1: f1Of(share('tp', ['fp', 'fn'], 'no_positives').figure),
    balancedAccuracy:
      isReason(recall.figure) || isReason(specificity.figure)
        ? why('one_class')
        : average(recall.figure, specificity.figure),
  };
}

/** How many items each cell of a binary table stands for. */
export function weightedConfusion({ cells }: CrossTable, positive: number): Confusion {
  const confusion = { tp: 0, fp: 0, fn: 0, tn: 0 };
  for (const { first, second, weight } of cells) {
    confusion[confusionCellOf(first === positive, second === positive)] += weight;
  }
  return confusion;
}

/** What a share would be if each of `failed` more items were wrong, and if each were right. */
export function failureBounds({ count, total }: Omit<Proportion, 'figure'>, failed: number) {
  if (total + failed === 0) return null;
  return { worst: count / (total + failed), best: (count + failed) / (total + failed) };
}

/** F1 is an increasing function of tp / (tp + fp + fn), which is a simple proportion. */
function f1Of(jaccard: Maybe<Figure>): Maybe<Figure> {
  if (isReason(jaccard)) return jaccard;
  const f1 = (share: number) => (2 * share) / (1 + share);
  const { value, interval, method } = jaccard;
  if (isReason(interval)) return { value: f1(value), interval, method };
  return { value: f1(value), interval: { low: f1(interval.low), high: f1(interval.high) }, method };
}

/**
 * The mean of two independent figures. Their distances to each end of the interval add in
 * quadrature.
 */
function average(first: Figure, second: Figure): Figure {
  const value = (first.value + second.value) / 2;
  const [a, b] = [first.interval, second.interval];
  if (isReason(a) || isReason(b)) return { ...first, value, interval: 'too_few_items' };
  const low = value - Math.hypot(first.value - a.low, second.value - b.low) / 2;
  const high = value + Math.hypot(a.high - first.value, b.high - second.value) / 2;
  return { ...first, value, interval: { low, high } };
}
