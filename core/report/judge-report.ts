import { countOf } from '../stats/arrays.ts';
import { auroc } from '../stats/auroc.ts';
import { resampleMean } from '../stats/bootstrap.ts';
import { type Confusion, cellOf, classify, failureBounds } from '../stats/classification.ts';
import { cohenKappa } from '../stats/cohen-kappa.ts';
import { CrossTable } from '../stats/cross-table.ts';
import { isReason } from '../stats/reasons.ts';
import { jaccardDistance, masiDistance, type SetDistance } from '../stats/set-distance.ts';
import { TaskMean } from '../stats/task-mean.ts';
import { proportion } from '../stats/wilson.ts';
import { describeAltTest, describeBesideRaters } from './beside-raters.ts';
import { describeCalibration, rankedOf } from './calibration.ts';
import { describeRanking, describeTriage } from './curves.ts';
import { summariseJudge, tableOf } from './judge-summary.ts';
import { resampleVerdicts } from './match-estimates.ts';
import { holds, type Judge, type QuestionData } from './question-data.ts';
import { compareSides, weightedBy } from './rater-pairs.ts';
import type { Sample } from './sample-design.ts';
import { bootstrapped, missing, shareOf, toEstimate, toShare } from './to-estimate.ts';
import type { Breakdown, JudgeReport, JudgeSummary } from './types.ts';

export function describeJudge(
  data: QuestionData,
  judge: Judge,
  sample: Sample,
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
    failureBounds: boundsOf(data, judge, summary),
    designWeighted: designWeighted(data, judge, sample),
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
    withinOne: ordered ? shareOf(table.mean(codebook.withinOne)) : null,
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

function boundsOf(data: QuestionData, { failures }: Judge, summary: JudgeSummary) {
  if (summary.failed === 0) return null;
  const { positive } = data.codebook;
  const positives = countOf(failures, ({ reference }) => holds(data, reference, positive));
  const binary = positive !== null;
  return {
    accuracy: failureBounds(summary.accuracy, summary.failed),
    recall: binary ? failureBounds(summary.recall, positives) : null,
    specificity: binary ? failureBounds(summary.specificity, summary.failed - positives) : null,
  };
}

function designWeighted({ codebook: { positive } }: QuestionData, judge: Judge, sample: Sample) {
  if (sample.design !== 'stratified' || sample.flaw) return null;
  /** The weighted share of right answers among the items in those cells, or among all. */
  const rightAmong = (cells?: (keyof Confusion)[]) => {
    if (cells && positive === null) return missing('not_binary');
    const right = new TaskMean();
    for (const { task, unit, weight } of sample.drawn) {
      const verdict = judge.byUnit[unit.index]?.verdict;
      if (verdict === undefined) continue;
      if (cells && !cells.includes(cellOf(unit.reference === positive, verdict === positive)))
        continue;
      right.add(task, Number(verdict === unit.reference), weight);
    }
    return toEstimate(proportion(right));
  };
  return {
    accuracy: rightAmong(),
    precision: rightAmong(['tp', 'fp']),
    recall: rightAmong(['tp', 'fn']),
    specificity: rightAmong(['tn', 'fp']),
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
  answers.forEach(({ task, panel, verdict }) => {
    for (const { rater, category } of panel.votes) sides[rater]?.table.add(task, category, verdict);
  });
  return sides.map(({ rater, table }) => ({ rater, ...compareSides(table) }));
}
