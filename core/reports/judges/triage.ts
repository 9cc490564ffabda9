import { errorKindOf, isWrong } from '../../model/reference.ts';
import { addTo, at, sumOf } from '../../stats/arrays.ts';
import { heaviestOf, sizeBehind, totalWeightOf, weightOf } from '../../stats/inclusion.ts';
import { type Ranked, rankScores, scoresOf } from '../../stats/scores.ts';
import { TaskMean } from '../../stats/task-mean.ts';
import { wilson } from '../../stats/wilson.ts';
import type { AnswerWithReference, JudgeData, QuestionData } from '../data/question-data.ts';
import { atItsWorst } from '../estimates/missing-answers.ts';
import { toShare } from '../estimates/to-estimate.ts';
import type { Share } from '../estimates/types.ts';
import { gradedOf, gradeOf } from './calibration.ts';
import { bothAt, flaggedFromTheTop, fromTheTop, thin } from './curves.ts';
import type { Triage, TriagePoint } from './types.ts';

const TARGET_ERROR_RATES = [0.01, 0.02, 0.05, 0.1];

/** The judge's probability for its own answer, rounded so that 1 − 0.7 and 0.3 are one level. */
export function confidenceOf({ codebook }: QuestionData, answer: AnswerWithReference): number {
  const confidence = answer.verdict === codebook.positive ? gradeOf(answer) : 1 - gradeOf(answer);
  return Math.round(confidence * 1e12) / 1e12;
}

/**
 * When positives are rare, a judge that passes everything seldom errs. So misses must meet the
 * target too.
 */
export function describeTriage(data: QuestionData, judge: JudgeData): Triage {
  const own = triageCurve(data, judge);
  const worst = atItsWorst(data, judge);
  const atWorst = worst === judge ? own : triageCurve(data, { ...worst, failures: judge.failures });
  const upperEnd = (share: Share) => (share.value === null ? 1 : (share.high ?? 1));
  const pointFrom = (confidence: number | undefined) => {
    const step =
      confidence === undefined ? -1 : own.confidences.findLastIndex((each) => each >= confidence);
    return step < 0 ? null : own.pointAt(step);
  };
  return {
    items: own.items,
    points: thin(own.confidences.length, own.progressAt).map(own.pointAt),
    targets: TARGET_ERROR_RATES.map((errorRate) => ({
      errorRate,
      observed: pointFrom(
        atWorst.confidences.findLast((_, step) => atWorst.isWithin(step, errorRate)),
      ),
      assured: pointFrom(
        atWorst.confidences.findLast((_, step) => {
          if (!atWorst.isWithin(step, errorRate)) return false;
          const point = atWorst.pointAt(step);
          return Math.max(upperEnd(point.errorRate), upperEnd(point.missRate)) <= errorRate;
        }),
      ),
    })),
  };
}

/** What the judge would decide from each level of confidence, from the highest down. */
function triageCurve(data: QuestionData, judge: JudgeData) {
  const graded = gradedOf(judge.marked);
  const all = [...judge.marked, ...judge.failures.filter(({ reference }) => reference !== null)];
  // Ranked by confidence, with an error as the positive outcome.
  const ranked = rankScores(scoresOf(graded, isWrong, (each) => confidenceOf(data, each)));
  const confidences = ranked.levels.probabilities.toReversed();
  const isWeighted = graded[0]?.inclusion !== undefined;
  const weighted = flaggedFromTheTop(ranked.levels);
  const counted = isWeighted ? flaggedFromTheTop(ranked.counts) : weighted;
  const decidedAt = (step: number) => bothAt(counted, step);
  const weightAt = (step: number) => bothAt(weighted, step);
  const rates = weighted.positives.map((wrong, step) => wrong / weightAt(step));
  const scale = totalWeightOf(graded) / graded.length / totalWeightOf(all);

  // Any point's items repeat tasks no more than all the items do, so one inflation factor serves
  // for all points.
  const errors = new TaskMean();
  for (const answer of graded) errors.add(answer.task, Number(isWrong(answer)));
  const { inflation } = errors;
  const shareOf = (value: number, size: number, count: number, total: number) => {
    const figure = { value, interval: wilson(value, size, inflation), method: 'wilson' as const };
    return toShare({ figure: total > 0 ? figure : 'no_positives', count, total });
  };
  const sizeAt = isWeighted ? effectiveSizes(ranked, rates, weightAt) : decidedAt;
  const misses = missesOf(data, graded, ranked, all);
  return {
    items: all.length,
    confidences,
    progressAt: (step: number) => weightAt(step) / graded.length,
    isWithin: (step: number, limit: number) =>
      Math.max(at(rates, step), misses.rateAt(step)) <= limit,
    pointAt: (step: number): TriagePoint => ({
      confidence: at(confidences, step),
      decided: decidedAt(step),
      share: weightAt(step) * scale,
      errorRate: shareOf(
        at(rates, step),
        sizeAt(step),
        at(counted.positives, step),
        decidedAt(step),
      ),
      missed: misses.countAt(step),
      missRate: shareOf(
        misses.rateAt(step),
        misses.sizeAt(step),
        misses.countAt(step),
        misses.positives,
      ),
    }),
  };
}

/** The positives that the judge would let through at each step, as a share of `all` the positives. */
function missesOf(
  { codebook: { positive } }: QuestionData,
  graded: AnswerWithReference[],
  { levels, levelOf }: Ranked,
  all: Pick<AnswerWithReference['unit'], 'reference' | 'inclusion'>[],
) {
  const missedBy = (amount: (answer: AnswerWithReference) => number) => {
    const sums = new Float64Array(levels.probabilities.length);
    graded.forEach((answer, index) => {
      const isMiss = errorKindOf(answer, positive) === 'missed';
      if (isMiss) addTo(sums, levelOf[index] ?? 0, amount(answer));
    });
    return fromTheTop(sums);
  };
  const [counts, weights] = [missedBy(() => 1), missedBy(weightOf)];
  const squares = missedBy((answer) => weightOf(answer) ** 2);
  const positives = all.filter(({ reference }) => reference === positive);
  const whole = totalWeightOf(positives) || 1;
  const allSquares = sumOf(positives, (each) => weightOf(each) ** 2);
  const unseen = heaviestOf(all) / whole;
  const rateAt = (step: number) => Math.min(1, at(weights, step) / whole);
  return {
    positives: positives.length,
    countAt: (step: number) => at(counts, step),
    rateAt,
    sizeAt(step: number) {
      const [rate, missed] = [rateAt(step), at(squares, step)];
      const variance = (missed * (1 - rate) ** 2 + (allSquares - missed) * rate ** 2) / whole ** 2;
      return sizeBehind(rate, variance, unseen);
    },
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
