import { countOf, sumOf } from '../stats/arrays.ts';
import { auroc } from '../stats/auroc.ts';
import { resampleMean } from '../stats/bootstrap.ts';
import { classify, failureBounds, weightedConfusion } from '../stats/classification.ts';
import { cohenKappa } from '../stats/cohen-kappa.ts';
import { CrossTable } from '../stats/cross-table.ts';
import { totalWeightOf } from '../stats/inclusion.ts';
import { isReason } from '../stats/reasons.ts';
import { jaccardDistance, masiDistance, type SetDistance } from '../stats/set-distance.ts';
import { describeAltTest, describeBesideRaters } from './beside-raters.ts';
import { describeCalibration, rankedOf } from './calibration.ts';
import { describeRanking, describeTriage } from './curves.ts';
import { summariseJudge, tableOf } from './judge-summary.ts';
import { resampleVerdicts } from './match-estimates.ts';
import { holds, type Judge, type QuestionData } from './question-data.ts';
import { compareSides, weightedBy } from './rater-pairs.ts';
import { bootstrapped, missing, shareOf, toEstimate, toShare } from './to-estimate.ts';
import type { Breakdown, JudgeReport, JudgeSummary } from './types.ts';

export function describeJudge(
  data: QuestionData,
  judge: Judge,
  breakdowns: Breakdown[],
): JudgeReport {
  const { codebook, question } = data;
  const table = tableOf(data, judge);
  const summary = summariseJudge(data, judge, table);
  const ordered = question.type === 'ordinal' || question.type === 'step';
  return {
    ...summary,
    mcc: bootstrapped(resampleVerdicts(data, judge.marked)('mcc')),
    ...probabilityFigures(data, judge),
    contradictions: countOf(
      judge.marked,
      ({ verdict, probability }) =>
        probability !== null &&
        (verdict === codebook.positive ? probability < 0.5 : probability > 0.5),
    ),
    failureBounds: boundsOf(data, judge, table),
    ...weightedFigures(data, table, summary),
    table: codebook.isChoice ? table.toMatrix() : null,
    options: codebook.options.map((option, position) => {
      const result = classify(table, (category) => holds(data, category, position));
      return {
        option,
        confusion: result.confusion,
        precision: toShare(result.precision),
        recall: toShare(result.recall),
        specificity: toShare(result.specificity),
        f1: toEstimate(result.f1),
      };
    }),
    weightedKappa: weightedBy(data, (weights) => toEstimate(cohenKappa(table, weights))),
    withinOne: ordered ? shareOf(table.share(codebook.withinOne)) : null,
    setDistance: setDistanceOf(data, judge),
    breakdowns,
    byRater: againstEachRater(data, judge),
    besideRaters: describeBesideRaters(data, judge),
    altTest: describeAltTest(data, judge),
  };
}

function probabilityFigures(data: QuestionData, judge: Judge) {
  const ranked = rankedOf(data, judge.marked);
  if (isReason(ranked)) {
    const none = missing(ranked);
    const ece = { ...none, tooFewItems: true };
    return { auroc: none, brier: none, ece, ranking: none, calibration: none, triage: none };
  }
  const calibration = describeCalibration(ranked, data.population.draws);
  return {
    auroc: toEstimate(auroc(ranked)),
    brier: calibration.brier,
    ece: calibration.ece,
    ranking: describeRanking(ranked),
    calibration,
    triage: describeTriage(data, judge),
  };
}

function boundsOf(data: QuestionData, { failures }: Judge, table: CrossTable) {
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

function setDistanceOf({ question, codebook, population }: QuestionData, { marked }: Judge) {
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

function againstEachRater({ raters, codebook, question }: QuestionData, { answers }: Judge) {
  if (question.type === 'text') return [];
  const sides = raters.map((rater) => ({ rater, table: new CrossTable(codebook.size) }));
  answers.forEach((answer) => {
    const { panel, verdict } = answer;
    for (const { rater, category } of panel.votes)
      sides[rater]?.table.add(answer, category, verdict);
  });
  return sides.map(({ rater, table }) => ({ rater, ...compareSides(table) }));
}
