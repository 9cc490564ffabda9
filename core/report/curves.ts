import { addTo, at, column, countOf } from '../stats/arrays.ts';
import { averagePrecision } from '../stats/average-precision.ts';
import { isReason } from '../stats/reasons.ts';
import { type Ranked, rankScores, scoresOf, whyNotBothClasses } from '../stats/scores.ts';
import { meanOf } from '../stats/task-mean.ts';
import { wilson } from '../stats/wilson.ts';
import { type Graded, gradedOf } from './calibration.ts';
import type { Judge, QuestionData } from './question-data.ts';
import { missing, toEstimate, toShare } from './to-estimate.ts';
import type { Ranking, Section, Triage, TriagePoint } from './types.ts';

const MAX_POINTS = 300;
const TARGET_ERROR_RATES = [0.01, 0.02, 0.05, 0.1];

export function describeRanking(ranked: Ranked): Section<Ranking> {
  const reason = whyNotBothClasses(ranked);
  if (reason) return missing(reason);
  const { positives, negatives, levels, items } = ranked;
  const thresholds = levels.probabilities.toReversed();
  const [tps, fps] = [fromTheTop(levels.positives), fromTheTop(levels.negatives)];
  // Spaced along the ROC curve, so that rare positives still get half of the points.
  const progress = (step: number) => (at(tps, step) / positives + at(fps, step) / negatives) / 2;
  return {
    averagePrecision: toEstimate(averagePrecision(ranked)),
    prevalence: positives / items.length,
    points: thin(thresholds.length, progress).map((step) => {
      const [tp, fp] = [at(tps, step), at(fps, step)];
      return { threshold: at(thresholds, step), tp, fp, fn: positives - tp, tn: negatives - fp };
    }),
  };
}

/** The judge's probability for its own answer, rounded so that 1 − 0.7 and 0.3 are one level. */
export function confidenceOf({ codebook }: QuestionData, { verdict, probability }: Graded): number {
  const confidence = verdict === codebook.positive ? probability : 1 - probability;
  return Math.round(confidence * 1e12) / 1e12;
}

export function describeTriage(data: QuestionData, judge: Judge): Triage {
  const graded = gradedOf(judge.marked);
  const items = judge.marked.length + countOf(judge.failures, (unit) => unit.reference !== null);
  const isWrong = ({ reference, verdict }: Graded) => verdict !== reference;
  // Ranked by confidence, with an error as the positive outcome.
  const { levels, levelOf } = rankScores(
    scoresOf(graded, isWrong, (each) => confidenceOf(data, each)),
  );
  const missedAt = new Float64Array(levels.probabilities.length);
  graded.forEach((answer, index) => {
    const isMiss = isWrong(answer) && answer.reference === data.codebook.positive;
    if (isMiss) addTo(missedAt, levelOf[index] ?? 0, 1);
  });
  const confidences = levels.probabilities.toReversed();
  const [errors, missed] = [fromTheTop(levels.positives), fromTheTop(missedAt)];
  const decided = fromTheTop(levels.negatives).map((right, step) => right + at(errors, step));
  const rates = errors.map((wrong, step) => wrong / at(decided, step));
  // A point's own items repeat tasks no more than all of them do, so one allowance serves.
  const { inflation } = meanOf(graded, isWrong);
  const intervalAt = (step: number) => wilson(at(rates, step), at(decided, step), inflation);
  const upperEnds = column(rates.length, (step) => {
    const interval = intervalAt(step);
    return isReason(interval) ? 1 : interval.high;
  });

  const pointAt = (step: number): TriagePoint => ({
    confidence: at(confidences, step),
    decided: at(decided, step),
    share: at(decided, step) / items,
    errorRate: toShare({
      figure: { value: at(rates, step), interval: intervalAt(step), method: 'wilson' },
      count: at(errors, step),
      total: at(decided, step),
    }),
    missed: at(missed, step),
  });
  const lastWithin = (limit: number, values: Float64Array) => {
    const step = values.findLastIndex((value) => value <= limit);
    return step < 0 ? null : pointAt(step);
  };
  return {
    items,
    points: thin(rates.length, (step) => at(decided, step) / graded.length).map(pointAt),
    targets: TARGET_ERROR_RATES.map((errorRate) => ({
      errorRate,
      observed: lastWithin(errorRate, rates),
      assured: lastWithin(errorRate, upperEnds),
    })),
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
