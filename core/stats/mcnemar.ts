import betaCdf from '@stdlib/stats-base-dists-beta-cdf';
import type { Maybe } from './reasons.ts';
import { meanOf, type OfTask } from './task-mean.ts';

interface PairedOutcome extends OfTask {
  firstRight: boolean;
  secondRight: boolean;
}

export interface McNemar {
  onlyFirstRight: number;
  onlySecondRight: number;
  p: Maybe<number>;
  pByTask: Maybe<number>;
}

/**
 * The exact two-sided test on the items where only one of two judges is right. With weights, both
 * p-values test the weighted split at its effective sample size.
 */
export function mcnemar(items: readonly PairedOutcome[]): McNemar {
  const split = meanOf(items, (item) =>
    item.firstRight === item.secondRight ? null : item.firstRight,
  );
  const { sum, count, isWeighted, shareInflation } = split;
  const lead = isWeighted ? split.mean * count : sum;
  const p = (inflation: number) =>
    items.length === 0 ? 'no_overlap' : signTest(lead / inflation, (count - lead) / inflation);
  return {
    onlyFirstRight: sum,
    onlySecondRight: count - sum,
    p: p(isWeighted ? shareInflation : 1),
    pByTask: p(shareInflation),
  };
}

/** The binomial tail in its beta form, since repeated tasks shrink the counts to fractions. */
export function signTest(first: number, second: number): number {
  const more = Math.max(first, second);
  return more === 0 ? 1 : Math.min(1, 2 * betaCdf(0.5, more, Math.min(first, second) + 1));
}
