import { countOf, sumOf } from '../../stats/arrays.ts';
import { auroc } from '../../stats/auroc.ts';
import { resampleMean } from '../../stats/bootstrap.ts';
import { failureBounds, weightedConfusion } from '../../stats/classification.ts';
import { cohenKappa } from '../../stats/cohen-kappa.ts';
import { CrossTable } from '../../stats/cross-table.ts';
import { totalWeightOf } from '../../stats/inclusion.ts';
import { isReason, type Maybe, type ReasonCode } from '../../stats/reasons.ts';
import type { Ranked } from '../../stats/scores.ts';
import { brierScore } from '../../stats/scoring-rules.ts';
import { jaccardDistance, masiDistance, type SetDistance } from '../../stats/set-distance.ts';
import { compareSides, weightedBy } from '../agreement/rater-pairs.ts';
import type { JudgeData, QuestionData } from '../data/question-data.ts';
import { bootstrapped, missing, shareOf, toEstimate } from '../estimates/to-estimate.ts';
import { isMissing } from '../estimates/types.ts';
import { describeAltTest, describeBesideRaters } from './beside-raters.ts';
import {
  describeCalibration,
  describeRecalibrations,
  rankedOf,
  scoreRangeOf,
} from './calibration.ts';
import { describeRanking } from './curves.ts';
import { boundedFigures, crossTableOf, headlineFigures } from './judge-summary.ts';
import { resampleVerdicts } from './match-estimates.ts';
import { optionPerformance, withOptionBounds } from './option-performance.ts';
import { describeTriage } from './triage.ts';
import type { Breakdown, JudgeReport, JudgeSummary } from './types.ts';

export function describeJudge(
  data: QuestionData,
  judge: JudgeData,
  breakdownsOf: (judge: JudgeData) => Breakdown[],
): JudgeReport {
  const { codebook, population } = data;
  const table = crossTableOf(data, judge);
  const mainFigures = (each: JudgeData, own: CrossTable) => ({
    ...markedFigures(data, each, own),
    breakdowns: breakdownsOf(each),
  });
  const allFigures = (each: JudgeData, own: CrossTable) => ({
    ...mainFigures(each, own),
    ...curvesOf(data, each),
  });
  const { calibration, ...figures } = boundedFigures(data, judge, allFigures, mainFigures);
  const ranked = rankedOf(data, judge.marked);
  const fits = isReason(ranked) ? null : describeRecalibrations(ranked, population.draws);
  const range = scoreRangeOf(judge.marked);
  return {
    ...figures,
    options: figures.options ?? withOptionBounds(data, judge, optionPerformance(data, table)),
    calibration:
      fits && !isMissing(calibration)
        ? { ...calibration, ...fits, brier: figures.brier }
        : missing(whyUncalibrated(ranked)),
    scores: range && fits && { ...range, ...fits },
    triage: isMissing(calibration) ? calibration : describeTriage(data, judge),
    contradictions: countOf(
      judge.marked,
      ({ verdict, probability }) =>
        probability !== null &&
        (verdict === codebook.positive ? probability < 0.5 : probability > 0.5),
    ),
    failureBounds: boundsOf(data, judge, table),
    ...weightedFigures(data, table, figures),
    table: codebook.isChoice ? table.toMatrix() : null,
    besideRaters: describeBesideRaters(data, judge),
    altTest: describeAltTest(data, judge),
  };
}

/**
 * For a judge whose estimates are withheld: also withholds the other parts that come from the same
 * labels.
 */
export function withoutCurves(judge: JudgeReport, code: ReasonCode): JudgeReport {
  const none = missing(code);
  const sections = { ranking: none, calibration: none, triage: none, altTest: none };
  return { ...judge, ...sections, scores: null, failureBounds: null };
}

/**
 * Every figure that depends on the reference, and so gets bounds if some references are missing.
 */
function markedFigures(data: QuestionData, judge: JudgeData, table: CrossTable) {
  const { codebook, question } = data;
  const ordered = question.type === 'ordinal' || question.type === 'step';
  return {
    ...headlineFigures(data, judge, table),
    mcc: bootstrapped(resampleVerdicts(data, judge.marked)('mcc')),
    ...gradedFigures(data, judge),
    ...(codebook.positive !== null && { options: optionPerformance(data, table) }),
    weightedKappa: weightedBy(data, (weights) => toEstimate(cohenKappa(table, weights))),
    withinOne: ordered ? shareOf(table.share(codebook.withinOne)) : null,
    setDistance: setDistanceOf(data, judge),
    byRater: againstEachRater(data, judge),
  };
}

const whyUncalibrated = (ranked: Maybe<Ranked>) =>
  isReason(ranked) ? ranked : 'not_probabilities';

/** Scores on any range can be ranked, but only probabilities can be checked for calibration. */
function gradedFigures(data: QuestionData, { marked }: JudgeData) {
  const ranked = rankedOf(data, marked);
  const none = missing(whyUncalibrated(ranked));
  if (isReason(ranked)) return { auroc: none, brier: none };
  const brier = scoreRangeOf(marked)
    ? none
    : bootstrapped(brierScore(ranked, data.population.draws));
  return { auroc: toEstimate(auroc(ranked)), brier };
}

function curvesOf(data: QuestionData, { marked }: JudgeData) {
  const ranked = rankedOf(data, marked);
  const none = missing(whyUncalibrated(ranked));
  const calibration =
    isReason(ranked) || scoreRangeOf(marked)
      ? none
      : describeCalibration(ranked, data.population.draws);
  return {
    ranking: isReason(ranked) ? none : describeRanking(ranked),
    ece: isMissing(calibration) ? { ...none, tooFewItems: true } : calibration.ece,
    calibration,
  };
}

function boundsOf(data: QuestionData, { failures }: JudgeData, table: CrossTable) {
  const failed = failures.filter(({ reference }) => reference !== null);
  if (failed.length === 0) return null;
  const { positive } = data.codebook;
  const among = (isCounted: (reference: number | null) => boolean) => {
    const cells = table.cells.filter(({ first }) => isCounted(first));
    const count = sumOf(cells, ({ first, second, weight }) => (first === second ? weight : 0));
    const total = sumOf(cells, ({ weight }) => weight);
    const open = totalWeightOf(failed.filter(({ reference }) => isCounted(reference)));
    return failureBounds({ count, total }, open);
  };
  return {
    accuracy: among(() => true),
    recall: positive === null ? null : among((reference) => reference === positive),
    specificity: positive === null ? null : among((reference) => reference !== positive),
  };
}

function weightedFigures({ codebook }: QuestionData, table: CrossTable, summary: JudgeSummary) {
  if (!table.isWeighted)
    return { designWeighted: null, weightedTable: null, weightedConfusion: null };
  const { accuracy, precision, recall, specificity } = summary;
  const { isChoice, positive } = codebook;
  return {
    designWeighted: { accuracy, precision, recall, specificity },
    weightedTable: isChoice ? table.toMatrix('weight') : null,
    weightedConfusion: positive === null ? null : weightedConfusion(table, positive),
  };
}

function setDistanceOf({ question, codebook, population }: QuestionData, { marked }: JudgeData) {
  if (question.type !== 'multiple') return null;
  const mean = (measure: SetDistance) => {
    const distance = codebook.distanceBy(measure);
    return bootstrapped(
      resampleMean(
        marked,
        ({ reference, verdict }) => distance(reference, verdict),
        population.draws,
      ),
    );
  };
  return { masi: mean(masiDistance), jaccard: mean(jaccardDistance) };
}

function againstEachRater({ raters, codebook, question }: QuestionData, { answers }: JudgeData) {
  if (question.type === 'text') return [];
  const sides = raters.map((rater) => ({ rater, table: new CrossTable(codebook.size) }));
  answers.forEach((answer) => {
    const { panel, verdict } = answer;
    for (const { rater, category } of panel.votes)
      sides[rater]?.table.add(answer, category, verdict);
  });
  return sides.map(({ rater, table }) => ({ rater, ...compareSides(table) }));
}
