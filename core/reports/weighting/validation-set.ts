import { clamp, countOf } from '../../stats/arrays.ts';
import type { Figure } from '../../stats/figure.ts';
import { isReason, type Maybe } from '../../stats/reasons.ts';
import { roganGladen } from '../../stats/rogan-gladen.ts';
import { TaskMean } from '../../stats/task-mean.ts';
import { proportion } from '../../stats/wilson.ts';
import { type JudgeData, type QuestionData, withMarked } from '../data/question-data.ts';

/** A judge's recall and specificity on the labelled items as they are, and its flags on the rest. */
function sharesOf({ codebook: { positive } }: QuestionData, { answers }: JudgeData) {
  const [recall, specificity, flagged] = [new TaskMean(), new TaskMean(), new TaskMean()];
  for (const { task, unit, reference, verdict } of answers) {
    const flags = Number(verdict === positive);
    if (reference === null) {
      if (unit.reachedBy.length === 0) flagged.add(task, flags);
    } else if (reference === positive) recall.add(task, flags);
    else specificity.add(task, 1 - flags);
  }
  return { recall, specificity, flagged };
}

/**
 * In a validation set, items were chosen without the judge, so its error rates carry over to the
 * other items. The share of those that it flags must then lie between its false alarm rate and its
 * recall.
 */
export function couldBeValidationSet(data: QuestionData): boolean {
  if (data.codebook.positive === null) return true;
  const intervalOf = (hits: TaskMean) => {
    const figure = proportion(hits);
    return isReason(figure) || isReason(figure.interval) ? { low: 0, high: 1 } : figure.interval;
  };
  return data.judges.every((judge) => {
    const shares = sharesOf(data, judge);
    const [recall, specificity] = [intervalOf(shares.recall), intervalOf(shares.specificity)];
    const flagged = intervalOf(shares.flagged);
    return (
      flagged.high >= Math.min(1 - specificity.high, recall.low) &&
      flagged.low <= Math.max(recall.high, 1 - specificity.low)
    );
  });
}

/**
 * The rate among the unlabelled items if the labelled items are a validation set, by the first
 * judge that gives one.
 */
function rateIfValidationSet(data: QuestionData): Maybe<Figure> {
  if (data.codebook.positive === null) return 'not_binary';
  const rates = data.judges.map((judge) => roganGladen(sharesOf(data, judge)));
  return rates.find((rate) => !isReason(rate)) ?? 'no_data';
}

/** Like `rateIfValidationSet`, but among all the items, using the labelled items' known answers. */
export function overallIfValidationSet(data: QuestionData): Maybe<Figure> {
  const rate = rateIfValidationSet(data);
  if (isReason(rate)) return rate;
  const { units, codebook } = data;
  const positives = countOf(units, ({ reference }) => reference === codebook.positive);
  const others = countOf(units, ({ reference }) => reference === null);
  const overall = (share: number) => (positives + others * clamp(share, 0, 1)) / units.length;
  const { value, interval } = rate;
  const ends = isReason(interval)
    ? interval
    : { low: overall(interval.low), high: overall(interval.high) };
  return { ...rate, value: overall(value), interval: ends };
}

/**
 * The judge's answers weighted by class, as they should be if the labelled items are a validation
 * set: once for the estimated rate, and once for each end of its interval.
 */
export function asValidationSet(data: QuestionData, judge: JudgeData): JudgeData[] {
  const rate = rateIfValidationSet(data);
  if (isReason(rate)) return [];
  const { marked, answers } = judge;
  const isPositive = (reference: number) => reference === data.codebook.positive;
  const positives = marked.filter(({ reference }) => isPositive(reference)).length;
  const others = answers.length - marked.length;
  const stratum = { name: '', size: marked.length };
  const ends = isReason(rate.interval) ? [] : [rate.interval.low, rate.interval.high];
  return [rate.value, ...ends].map((estimate) => {
    const share = clamp(estimate, 0, 1);
    const ofPositive = { weight: 1 + (others * share) / positives, stratum };
    const ofNegative = {
      weight: 1 + (others * (1 - share)) / (marked.length - positives),
      stratum,
    };
    const weighted = marked.map((each) => ({
      ...each,
      inclusion: isPositive(each.reference) ? ofPositive : ofNegative,
    }));
    return withMarked(judge, weighted);
  });
}
