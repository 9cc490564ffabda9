import { countOf } from '../stats/arrays.ts';
import type { Draws } from '../stats/bootstrap.ts';
import { corpDecomposition, murphyDecomposition } from '../stats/brier-decomposition.ts';
import {
  binScores,
  equalMassEdges,
  equalWidthEdges,
  expectedCalibrationError,
} from '../stats/calibration-error.ts';
import { calibrationIntercept, calibrationSlope } from '../stats/calibration-line.ts';
import { crossFitter, type Fit } from '../stats/cross-fit.ts';
import { fitIsotonic } from '../stats/isotonic.ts';
import { fitPlatt } from '../stats/platt.ts';
import { isReason, type Maybe } from '../stats/reasons.ts';
import { clip, type Ranked, rankScores, type Scored, whyUnscorable } from '../stats/scores.ts';
import { brierScore, logLoss } from '../stats/scoring-rules.ts';
import { countTasks } from '../stats/task-mean.ts';
import type { RecalibrationMethod } from './options.ts';
import type { Marked, QuestionData } from './question-data.ts';
import { bootstrapped, missing, shareOf, toEstimate, toSection } from './to-estimate.ts';
import { type Calibration, isMissing, type ProbabilityScores } from './types.ts';

export const BINS = 10;
const FOLDS = 5;
const MIN_ITEMS_FOR_ECE = 100;
const MIN_ITEMS_FOR_ISOTONIC = 1000;

export const FITS: Record<RecalibrationMethod, Fit> = { platt: fitPlatt, isotonic: fitIsotonic };

export type Graded = Marked & { probability: number };

/** The answers that calibration is measured on, in the order of `Ranked.items`. */
export function gradedOf(marked: Marked[]): Graded[] {
  return marked.filter((answer): answer is Graded => answer.probability !== null);
}

export function rankedOf({ codebook }: QuestionData, marked: Marked[]): Maybe<Ranked> {
  if (codebook.positive === null) return 'not_binary';
  const items = gradedOf(marked).map(({ task, reference, probability }) => ({
    task,
    positive: reference === codebook.positive,
    probability,
  }));
  if (items.length === 0 && marked.length > 0) return 'no_probabilities';
  return whyUnscorable(items) ?? rankScores(items);
}

/** Deals whole tasks into folds, so that no fit has seen another attempt at the task it scores. */
export function crossFitByTask(ranked: Ranked) {
  const folds = Math.min(FOLDS, countTasks(ranked.items));
  let tasks = 0;
  const foldOf = ({ task }: Scored, index: number) =>
    (task === ranked.items[index - 1]?.task ? tasks : ++tasks) % folds;
  const crossFit = crossFitter(ranked, foldOf, folds);
  return { folds, heldOut: (method: RecalibrationMethod) => crossFit(FITS[method]) };
}

export function describeCalibration(ranked: Ranked, draws: Draws): Calibration {
  const { items } = ranked;
  const { folds, heldOut } = crossFitByTask(ranked);
  const recalibrate = (method: RecalibrationMethod) => {
    const refitted = heldOut(method);
    return isReason(refitted) ? missing(refitted) : { folds, ...scoresOf(refitted, draws) };
  };
  const recalibration = { platt: recalibrate('platt'), isotonic: recalibrate('isotonic') };
  const brierOf = (method: RecalibrationMethod) => {
    const result = recalibration[method];
    return (isMissing(result) ? null : result.brier.value) ?? Infinity;
  };
  const isotonicWins =
    items.length >= MIN_ITEMS_FOR_ISOTONIC && brierOf('isotonic') < brierOf('platt');
  return {
    items: items.length,
    clipped: countOf(items, ({ probability }) => clip(probability) !== probability),
    ...scoresOf(items, draws),
    equalMass: binned(items, equalMassEdges(ranked, BINS), draws),
    slope: toEstimate(calibrationSlope(ranked)),
    intercept: toEstimate(calibrationIntercept(ranked)),
    corp: toSection(corpDecomposition(ranked)),
    murphy: toSection(murphyDecomposition(ranked, binScores(items, equalWidthEdges(BINS)))),
    recalibration,
    suggestedRecalibration: isotonicWins ? 'isotonic' : 'platt',
  };
}

function scoresOf(items: readonly Scored[], draws: Draws): ProbabilityScores {
  return {
    brier: bootstrapped(brierScore(items, draws)),
    logLoss: bootstrapped(logLoss(items, draws)),
    ...binned(items, equalWidthEdges(BINS), draws),
  };
}

function binned(items: readonly Scored[], edges: Float64Array, draws: Draws) {
  return {
    ece: {
      ...bootstrapped(expectedCalibrationError(items, edges, draws)),
      tooFewItems: items.length < MIN_ITEMS_FOR_ECE,
    },
    bins: binScores(items, edges).map(({ outcomes, ...bin }) => ({
      ...bin,
      items: outcomes.count,
      rate: shareOf(outcomes),
    })),
  };
}
