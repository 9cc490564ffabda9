import { type FigureWithError, withStandardError } from './figure.ts';
import { fitLogistic, hasConstantScore, solve } from './logistic.ts';
import type { Maybe, ReasonCode } from './reasons.ts';
import { logit, type Ranked, sigmoid } from './scores.ts';
import { meanOf } from './task-mean.ts';

/** The slope of the outcome's log odds on the judge's. Below 1 is overconfident. */
export function calibrationSlope(
  ranked: Ranked,
): Maybe<FigureWithError & { fitIntercept: number }> {
  const reason = whyNoFit(ranked) ?? whyNoSlope(ranked);
  if (reason) return reason;
  const { intercept, slope, information } = fitLogistic(ranked.levels);
  const inverse = solve(information, { intercept: 0, slope: 1 });
  const { inflation } = meanOf(ranked.items, ({ positive, probability }) => {
    const score = logit(probability);
    const residual = Number(positive) - sigmoid(intercept + slope * score);
    return residual * (inverse.intercept + inverse.slope * score);
  });
  const figure = withStandardError(slope, { variance: inverse.slope, inflation });
  return { ...figure, fitIntercept: intercept };
}

/** The shift in log odds that makes the mean probability right. Above 0 understates the risk. */
export function calibrationIntercept(ranked: Ranked): Maybe<FigureWithError> {
  const reason = whyNoFit(ranked);
  if (reason) return reason;
  const { intercept, information } = fitLogistic(ranked.levels, { fixedSlope: true });
  const { inflation } = meanOf(
    ranked.items,
    ({ positive, probability }) => Number(positive) - sigmoid(intercept + logit(probability)),
  );
  return withStandardError(intercept, { variance: 1 / information.intercept, inflation });
}

function whyNoFit({ items, positives, negatives }: Ranked): ReasonCode | null {
  if (items.length === 0) return 'no_data';
  return positives === 0 || negatives === 0 ? 'one_class' : null;
}

function whyNoSlope({ levels }: Ranked): ReasonCode | null {
  if (hasConstantScore(levels)) return 'constant_score';
  const range = (side: 'positives' | 'negatives') => ({
    least: logit(levels.find((level) => level[side] > 0)?.probability ?? 0),
    most: logit(levels.findLast((level) => level[side] > 0)?.probability ?? 0),
  });
  const [positive, negative] = [range('positives'), range('negatives')];
  return negative.most <= positive.least || positive.most <= negative.least ? 'separation' : null;
}
