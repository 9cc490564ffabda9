import { addTo, at } from '../../stats/arrays.ts';
import { averagePrecision } from '../../stats/average-precision.ts';
import type { Confusion } from '../../stats/classification.ts';
import { totalWeightOf } from '../../stats/inclusion.ts';
import { type Levels, type Ranked, whyNotBothClasses } from '../../stats/scores.ts';
import { missing, toEstimate } from '../estimates/to-estimate.ts';
import type { Section } from '../estimates/types.ts';
import type { Ranking } from './types.ts';

const MAX_POINTS = 300;

export function describeRanking(ranked: Ranked): Section<Ranking> {
  const reason = whyNotBothClasses(ranked);
  if (reason) return missing(reason);
  const { positives, negatives, levels, items } = ranked;
  const thresholds = levels.probabilities.toReversed();
  const weighted = flaggedFromTheTop(levels);
  const counted = items[0]?.inclusion ? flaggedFromTheTop(ranked.counts) : weighted;
  const scale = totalWeightOf(items) / items.length;
  // Spaced along the ROC curve, so that rare positives still get half of the points.
  const progress = (step: number) =>
    (at(weighted.positives, step) / positives + at(weighted.negatives, step) / negatives) / 2;
  return {
    averagePrecision: toEstimate(averagePrecision(ranked)),
    prevalence: positives / items.length,
    points: thin(thresholds.length, progress).map((step) => ({
      threshold: at(thresholds, step),
      ...confusionAt(counted, step),
      ...(counted !== weighted && { weighted: confusionAt(weighted, step, scale) }),
    })),
  };
}

type ByClass = Pick<Levels, 'positives' | 'negatives'>;

/** How much of each class would be flagged at each threshold, from the highest threshold down. */
export function flaggedFromTheTop({ positives, negatives }: ByClass): ByClass {
  return { positives: fromTheTop(positives), negatives: fromTheTop(negatives) };
}

export function bothAt({ positives, negatives }: ByClass, step: number): number {
  return at(positives, step) + at(negatives, step);
}

function confusionAt({ positives, negatives }: ByClass, step: number, scale = 1): Confusion {
  const [tp, fp, last] = [at(positives, step), at(negatives, step), positives.length - 1];
  return {
    tp: tp * scale,
    fp: fp * scale,
    fn: (at(positives, last) - tp) * scale,
    tn: (at(negatives, last) - fp) * scale,
  };
}

/** Running totals from the highest level down. */
export function fromTheTop(counts: Float64Array): Float64Array {
  const totals = counts.toReversed();
  for (let step = 1; step < totals.length; step++) addTo(totals, step, at(totals, step - 1));
  return totals;
}

/**
 * Chooses the steps to keep: both ends, and others evenly spaced by `progress`, which rises to 1.
 */
export function thin(steps: number, progress: (step: number) => number): number[] {
  const kept: number[] = [];
  let lastSlot = -1;
  for (let step = 0; step < steps; step++) {
    const slot = steps <= MAX_POINTS ? step : Math.floor(progress(step) * (MAX_POINTS - 1));
    if (slot > lastSlot) kept.push(step);
    lastSlot = slot;
  }
  return kept;
}
