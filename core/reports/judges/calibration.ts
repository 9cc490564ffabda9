import { corpDecomposition, murphyDecomposition } from '../../stats/brier-decomposition.ts';
import {
  type Bin,
  binScores,
  equalMassEdges,
  equalWidthEdges,
  expectedCalibrationError,
} from '../../stats/calibration-error.ts';
import { calibrationIntercept, calibrationSlope } from '../../stats/calibration-line.ts';
import { crossFitter, type Fit } from '../../stats/cross-fit.ts';
import type { Draws } from '../../stats/draws.ts';
import { fitIsotonic } from '../../stats/isotonic.ts';
import { fitPlatt } from '../../stats/platt.ts';
import { isReason, type Maybe } from '../../stats/reasons.ts';
import {
  clip,
  type Ranked,
  rankScores,
  type Scores,
  scoresOf,
  whyUnscorable,
} from '../../stats/scores.ts';
import { brierScore, logLoss } from '../../stats/scoring-rules.ts';
import { countTasks } from '../../stats/task-mean.ts';
import { type AnswerWithReference, onceEach } from '../data/question-data.ts';
import { bootstrapped, missing, shareOf, toEstimate, toSection } from '../estimates/to-estimate.ts';
import { isMissing } from '../estimates/types.ts';
import type { RecalibrationMethod } from '../options.ts';
import type { Calibration, ProbabilityScores, Recalibrations } from './types.ts';

export const BINS = 10;
const FOLDS = 5;
const MIN_ITEMS_FOR_ECE = 100;
const MIN_ITEMS_FOR_ISOTONIC = 1000;

const FITS: Record<RecalibrationMethod, Fit> = { platt: fitPlatt, isotonic: fitIsotonic };

/**
 * The least and greatest score are this far apart in log odds, which only sets the units of Platt's
 * fit.
 */
const SCORE_SPAN = 8;

/** The judge's score if it gives scores, and otherwise its probability. */
export function gradeOf({
  probability,
  score,
}: Pick<AnswerWithReference, 'probability' | 'score'>): number {
  return score ?? probability ?? Number.NaN;
}

/** Null unless the judge gives scores on a range of its own. */
export function scoreRangeOf(
  marked: AnswerWithReference[],
): { least: number; most: number } | null {
  let [least, most] = [Infinity, -Infinity];
  for (const { score } of marked) {
    if (score !== null) [least, most] = [Math.min(least, score), Math.max(most, score)];
  }
  return least <= most ? { least, most } : null;
}

/** The answers that have a score, or if none has, a probability, in the order of `Ranked.items`. */
export function gradedOf(marked: AnswerWithReference[]): AnswerWithReference[] {
  const kind = scoreRangeOf(marked) ? 'score' : 'probability';
  const isGraded = (answer: AnswerWithReference) => answer[kind] !== null;
  return marked.every(isGraded) ? marked : marked.filter(isGraded);
}

export const rankedOf = onceEach(({ codebook }, marked: AnswerWithReference[]): Maybe<Ranked> => {
  if (codebook.positive === null) return 'not_binary';
  const graded = gradedOf(marked);
  if (graded.length === 0 && marked.length > 0) return 'no_probabilities';
  const scores = scoresOf(graded, ({ reference }) => reference === codebook.positive, gradeOf);
  const range = scoreRangeOf(marked);
  if (!range) return whyUnscorable(scores) ?? rankScores(scores);
  const { least, most } = range;
  return rankScores(scores, (score) => SCORE_SPAN * ((score - least) / (most - least || 1) - 0.5));
});

/**
 * Assigns whole tasks to folds, so that no fit has seen another attempt at the task that it scores.
 */
export function foldsByTask(ranked: Ranked) {
  const folds = Math.min(FOLDS, countTasks(ranked.items));
  let tasks = 0;
  const itemFolds = ranked.items.map(
    ({ task }, index) => (task === ranked.items[index - 1]?.task ? tasks : ++tasks) % folds,
  );
  return { folds, itemFolds };
}

export function crossFitByTask(ranked: Ranked) {
  const { folds, itemFolds } = foldsByTask(ranked);
  const crossFit = crossFitter(ranked, itemFolds, folds);
  return { folds, heldOut: (method: RecalibrationMethod) => crossFit(FITS[method]) };
}

export function describeRecalibrations(ranked: Ranked, draws: Draws): Recalibrations {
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
    ranked.items.length >= MIN_ITEMS_FOR_ISOTONIC && brierOf('isotonic') < brierOf('platt');
  return { recalibration, suggestedRecalibration: isotonicWins ? 'isotonic' : 'platt' };
}

export function describeCalibration(
  ranked: Ranked,
  draws: Draws,
): Omit<Calibration, keyof Recalibrations> {
  const bins = binScores(ranked, equalWidthEdges(BINS));
  return {
    items: ranked.items.length,
    clipped: ranked.probabilities.filter((each) => clip(each) !== each).length,
    ...measure(ranked, draws, bins),
    equalMass: binned(ranked, equalMassEdges(ranked, BINS), draws),
    slope: toEstimate(calibrationSlope(ranked)),
    intercept: toEstimate(calibrationIntercept(ranked)),
    corp: toSection(corpDecomposition(ranked)),
    murphy: toSection(murphyDecomposition(ranked, bins)),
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
      ...toEstimate(expectedCalibrationError(scores, edges, draws)),
      tooFewItems: scores.items.length < MIN_ITEMS_FOR_ECE,
    },
    bins: bins.map(({ outcomes, ...bin }) => ({
      ...bin,
      items: outcomes.count,
      rate: shareOf(outcomes),
    })),
  };
}
