import { addTo, at, countOf } from '../stats/arrays.ts';
import { averagePrecision } from '../stats/average-precision.ts';
import { isReason } from '../stats/reasons.ts';
import { type Ranked, rankScores } from '../stats/scores.ts';
import { meanOf } from '../stats/task-mean.ts';
import { wilson } from '../stats/wilson.ts';
import { type Graded, gradedOf } from './calibration.ts';
import type { Judge, QuestionData } from './question-data.ts';
import { missing, toEstimate, toShare } from './to-estimate.ts';
import type { Ranking, Section, Triage, TriagePoint } from './types.ts';

const MAX_POINTS = 300;
const TARGET_ERROR_RATES = [0.01, 0.02, 0.05, 0.1];

export function describeRanking(ranked: Ranked): Section<Ranking> {
  const { positives, negatives, levels, items } = ranked;
  if (positives === 0 || negatives === 0) return missing('one_class');
  let [tp, fp] = [0, 0];
  const points = levels.toReversed().map((level) => {
    tp += level.positives;
    fp += level.negatives;
    return { threshold: level.probability, tp, fp, fn: positives - tp, tn: negatives - fp };
  });
  return {
    averagePrecision: toEstimate(averagePrecision(ranked)),
    prevalence: positives / items.length,
    // Spaced along the ROC curve, so that rare positives still get half of the points.
    points: thin(points, (point) => (point.tp / positives + point.fp / negatives) / 2),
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
  // Ranked by confidence, with an error as the positive outcome.
  const ranked = rankScores(
    graded.map((answer) => ({
      task: answer.task,
      positive: answer.verdict !== answer.reference,
      probability: confidenceOf(data, answer),
    })),
  );
  const missedAt = new Float64Array(ranked.levels.length);
  graded.forEach(({ reference, verdict }, index) => {
    const isMiss = reference === data.codebook.positive && verdict !== reference;
    if (isMiss) addTo(missedAt, ranked.levelOf[index] ?? 0, 1);
  });
  // Each point's own items repeat tasks no more than all of them do, so one allowance serves.
  const { inflation } = meanOf(ranked.items, ({ positive }) => positive);

  let [decided, errors, missed] = [0, 0, 0];
  const steps = ranked.levels.toReversed().map((level, fromTop) => {
    decided += level.positives + level.negatives;
    errors += level.positives;
    missed += at(missedAt, ranked.levels.length - 1 - fromTop);
    return { confidence: level.probability, decided, errors, missed };
  });
  type Step = (typeof steps)[number];
  const intervalAt = (step: Step) => wilson(step.errors / step.decided, step.decided, inflation);
  const toPoint = (step: Step): TriagePoint => ({
    confidence: step.confidence,
    decided: step.decided,
    share: step.decided / items,
    errorRate: toShare({
      figure: { value: step.errors / step.decided, interval: intervalAt(step), method: 'wilson' },
      count: step.errors,
      total: step.decided,
    }),
    missed: step.missed,
  });
  const targets = TARGET_ERROR_RATES.map((errorRate) => {
    const isWithin = (step: Step) => step.errors / step.decided <= errorRate;
    const observed = steps.findLast(isWithin);
    const assured = steps.findLast((step) => {
      if (!isWithin(step)) return false;
      const interval = intervalAt(step);
      return !isReason(interval) && interval.high <= errorRate;
    });
    return {
      errorRate,
      observed: observed ? toPoint(observed) : null,
      assured: assured ? toPoint(assured) : null,
    };
  });
  return {
    items,
    points: thin(steps, (step) => step.decided / graded.length).map(toPoint),
    targets,
  };
}

/** Keeps both ends, and points evenly spaced by `progress`, which rises to 1. */
function thin<Point>(points: Point[], progress: (point: Point) => number): Point[] {
  if (points.length <= MAX_POINTS) return points;
  let lastSlot = -1;
  return points.filter((point) => {
    const slot = Math.floor(progress(point) * (MAX_POINTS - 1));
    const isNew = slot > lastSlot;
    lastSlot = slot;
    return isNew;
  });
}
