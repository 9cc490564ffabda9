import { addTo, at } from '../stats/arrays.ts';
import { averagePrecision } from '../stats/average-precision.ts';
import { sizeBehind, totalWeightOf } from '../stats/inclusion.ts';
import { isReason } from '../stats/reasons.ts';
import {
  type Levels,
  type Ranked,
  rankScores,
  scoresOf,
  whyNotBothClasses,
} from '../stats/scores.ts';
import { TaskMean } from '../stats/task-mean.ts';
import { wilson } from '../stats/wilson.ts';
import { type Graded, gradedOf } from './calibration.ts';
import type { Judge, QuestionData } from './question-data.ts';
import { missing, toEstimate, toShare } from './to-estimate.ts';
import type { Confusion, Ranking, Section, Triage, TriagePoint } from './types.ts';

const MAX_POINTS = 300;
const TARGET_ERROR_RATES = [0.01, 0.02, 0.05, 0.1];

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

/** What flagging from each level would take of each class, from the highest level down. */
function flaggedFromTheTop({ positives, negatives }: ByClass): ByClass {
  return { positives: fromTheTop(positives), negatives: fromTheTop(negatives) };
}

function bothAt({ positives, negatives }: ByClass, step: number): number {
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

/** The judge's probability for its own answer, rounded so that 1 − 0.7 and 0.3 are one level. */
export function confidenceOf({ codebook }: QuestionData, { verdict, probability }: Graded): number {
  const confidence = verdict === codebook.positive ? probability : 1 - probability;
  return Math.round(confidence * 1e12) / 1e12;
}

export function describeTriage(data: QuestionData, judge: Judge): Triage {
  const graded = gradedOf(judge.marked);
  const failed = judge.failures.filter(({ reference }) => reference !== null);
  const items = judge.marked.length + failed.length;
  const isWrong = ({ reference, verdict }: Graded) => verdict !== reference;
  // Ranked by confidence, with an error as the positive outcome.
  const ranked = rankScores(scoresOf(graded, isWrong, (each) => confidenceOf(data, each)));
  const { levels, levelOf, counts } = ranked;
  const missedAt = new Float64Array(levels.probabilities.length);
  graded.forEach((answer, index) => {
    const isMiss = isWrong(answer) && answer.reference === data.codebook.positive;
    if (isMiss) addTo(missedAt, levelOf[index] ?? 0, 1);
  });
  const confidences = levels.probabilities.toReversed();
  const isWeighted = graded[0]?.inclusion !== undefined;
  const [missed, weighted] = [fromTheTop(missedAt), flaggedFromTheTop(levels)];
  const counted = isWeighted ? flaggedFromTheTop(counts) : weighted;
  const decidedAt = (step: number) => bothAt(counted, step);
  const weightAt = (step: number) => bothAt(weighted, step);
  const rates = weighted.positives.map((wrong, step) => wrong / weightAt(step));
  const scale = totalWeightOf(graded) / graded.length;
  const whole = totalWeightOf(judge.marked) + totalWeightOf(failed);

  // A point's own items repeat tasks no more than all of them do, so one allowance serves.
  const errors = new TaskMean();
  for (const answer of graded) errors.add(answer.task, Number(isWrong(answer)));
  const { inflation } = errors;
  const sizeAt = isWeighted ? effectiveSizes(ranked, rates, weightAt) : decidedAt;
  const intervalAt = (step: number) => wilson(at(rates, step), sizeAt(step), inflation);
  const upperEnd = (step: number) => {
    const interval = intervalAt(step);
    return isReason(interval) ? 1 : interval.high;
  };

  const pointAt = (step: number): TriagePoint => ({
    confidence: at(confidences, step),
    decided: decidedAt(step),
    share: (weightAt(step) * scale) / whole,
    errorRate: toShare({
      figure: { value: at(rates, step), interval: intervalAt(step), method: 'wilson' },
      count: at(counted.positives, step),
      total: decidedAt(step),
    }),
    missed: at(missed, step),
  });
  const lastWithin = (limit: number, bound = (step: number) => at(rates, step)) => {
    const step = rates.findLastIndex((rate, step) => rate <= limit && bound(step) <= limit);
    return step < 0 ? null : pointAt(step);
  };
  return {
    items,
    points: thin(rates.length, (step) => weightAt(step) / graded.length).map(pointAt),
    targets: TARGET_ERROR_RATES.map((errorRate) => ({
      errorRate,
      observed: lastWithin(errorRate),
      assured: lastWithin(errorRate, upperEnd),
    })),
  };
}

/** How many independent items the weighted error rate is worth at each step. It ignores strata. */
function effectiveSizes(
  { levels, levelOf, outcomes, weights }: Ranked,
  rates: Float64Array,
  weightAt: (step: number) => number,
): (step: number) => number {
  const { length } = levels.probabilities;
  const squares = { positives: new Float64Array(length), negatives: new Float64Array(length) };
  const heaviest = new Float64Array(length);
  weights.forEach((weight, index) => {
    const level = levelOf[index] ?? 0;
    addTo(at(outcomes, index) === 1 ? squares.positives : squares.negatives, level, weight ** 2);
    heaviest[length - 1 - level] = Math.max(at(heaviest, length - 1 - level), weight);
  });
  for (let step = 1; step < length; step++) {
    heaviest[step] = Math.max(at(heaviest, step), at(heaviest, step - 1));
  }
  const { positives: wrong, negatives: right } = flaggedFromTheTop(squares);
  return (step) => {
    const [rate, weight] = [at(rates, step), weightAt(step)];
    const variance =
      (at(wrong, step) * (1 - rate) ** 2 + at(right, step) * rate ** 2) / weight ** 2;
    return sizeBehind(rate, variance, at(heaviest, step) / weight);
  };
}

/** Running totals from the highest level down. */
function fromTheTop(counts: Float64Array): Float64Array {
  const totals = counts.toReversed();
  for (let step = 1; step < totals.length; step++) addTo(totals, step, at(totals, step - 1));
  return totals;
}

/** Both ends, and steps between that are evenly spaced by `progress`, which rises to 1. */
function thin(steps: number, progress: (step: number) => number): number[] {
  const kept: number[] = [];
  let lastSlot = -1;
  for (let step = 0; step < steps; step++) {
    const slot = steps <= MAX_POINTS ? step : Math.floor(progress(step) * (MAX_POINTS - 1));
    if (slot > lastSlot) kept.push(step);
    lastSlot = slot;
  }
  return kept;
}
