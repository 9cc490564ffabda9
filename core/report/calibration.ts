import type { Draws } from '../stats/bootstrap.ts';
import { corpDecomposition, murphyDecomposition } from '../stats/brier-decomposition.ts';
import {
  type Bin,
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
import {
  clip,
  type Ranked,
  rankScores,
  type Scores,
  scoresOf,
  whyUnscorable,
} from '../stats/scores.ts';
import { brierScore, logLoss } from '../stats/scoring-rules.ts';
import { countTasks } from '../stats/task-mean.ts';
import type { RecalibrationMethod } from './options.ts';
import { type Marked, onceEach } from './question-data.ts';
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
  const isGraded = (answer: Marked): answer is Graded => answer.probability !== null;
  return marked.every(isGraded) ? marked : marked.filter(isGraded);
}

export const rankedOf = onceEach(({ codebook }, marked: Marked[]): Maybe<Ranked> => {
  if (codebook.positive === null) return 'not_binary';
  const graded = gradedOf(marked);
  if (graded.length === 0 && marked.length > 0) return 'no_probabilities';
  const scores = scoresOf(
    graded,
    ({ reference }) => reference === codebook.positive,
    ({ probability }) => probability,
  );
  return whyUnscorable(scores) ?? rankScores(scores);
});

/** Deals whole tasks into folds, so that no fit has seen another attempt at the task it scores. */
export function crossFitByTask(ranked: Ranked) {
  const folds = Math.min(FOLDS, countTasks(ranked.items));
  let tasks = 0;
  const itemFolds = ranked.items.map(
    ({ task }, index) => (task === ranked.items[index - 1]?.task ? tasks : ++tasks) % folds,
  );
  const crossFit = crossFitter(ranked, itemFolds, folds);
  return { folds, heldOut: (method: RecalibrationMethod) => crossFit(FITS[method]) };
}

export function describeCalibration(ranked: Ranked, draws: Draws): Calibration {
  const { items } = ranked;
  const { folds, heldOut } = crossFitByTask(ranked);
  const recalibrate = (method: RecalibrationMethod) => {
    const refitted = heldOut(method);
    return isReason(refitted) ? missing(refitted) : { folds, ...measure(refitted, draws) };
  };
  const recalibration = { platt: recalibrate('platt'), isotonic: recalibrate('isotonic') };
  const brierOf = (method: RecalibrationMethod) => {
    const result = recalibration[method];
    return (isMissing(result) ? null : result.brier.value) ?? Infinity;
  };
  const isotonicWins =
    items.length >= MIN_ITEMS_FOR_ISOTONIC && brierOf('isotonic') < brierOf('platt');
  const bins = binScores(ranked, equalWidthEdges(BINS));
  return {
    items: items.length,
    clipped: ranked.probabilities.filter((each) => clip(each) !== each).length,
    ...measure(ranked, draws, bins),
    equalMass: binned(ranked, equalMassEdges(ranked, BINS), draws),
    slope: toEstimate(calibrationSlope(ranked)),
    intercept: toEstimate(calibrationIntercept(ranked)),
    corp: toSection(corpDecomposition(ranked)),
    murphy: toSection(murphyDecomposition(ranked, bins)),
    recalibration,
    suggestedRecalibration: isotonicWins ? 'isotonic' : 'platt',
  };
}

function measure(scores: Scores, draws: Draws, bins?: Bin[]): ProbabilityScores {
  return {
    brier: bootstrapped(brierScore(scores, draws)),
    logLoss: bootstrapped(logLoss(scores, draws)),
    ...binned(scores, equalWidthEdges(BINS), draws, bins),
  };
}

function binned(
  scores: Scores,
  edges: Float64Array,
  draws: Draws,
  bins = binScores(scores, edges),
) {
  return {
    ece: {
      ...bootstrapped(expectedCalibrationError(scores, edges, draws)),
      tooFewItems: scores.items.length < MIN_ITEMS_FOR_ECE,
    },
    bins: bins.map(({ outcomes, ...bin }) => ({
      ...bin,
      items: outcomes.count,
      rate: shareOf(outcomes),
    })),
  };
}
