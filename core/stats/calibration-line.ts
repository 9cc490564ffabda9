import { at } from './arrays.ts';
import { type FigureWithError, withStandardError } from './figure.ts';
import { fitLogistic, hasConstantScore, type Line, logitRange, solve } from './logistic.ts';
import type { Maybe, ReasonCode } from './reasons.ts';
import { logit, type Ranked, sigmoid, whyNotBothClasses } from './scores.ts';
import { meanOf } from './task-mean.ts';

/** The slope of the outcome's log odds on the judge's. Below 1 is overconfident. */
export function calibrationSlope(
  ranked: Ranked,
): Maybe<FigureWithError & { fitIntercept: number }> {
  const reason = whyNotBothClasses(ranked) ?? whyNoSlope(ranked);
  if (reason) return reason;
  const line = fitLogistic(ranked.levels);
  const inverse = solve(line.information, { intercept: 0, slope: 1 });
  const inflation = inflationOf(ranked, line, inverse);
  const figure = withStandardError(line.slope, { variance: inverse.slope, inflation });
  return { ...figure, fitIntercept: line.intercept };
}

/** The shift in log odds that makes the mean probability right. Above 0 understates the risk. */
export function calibrationIntercept(ranked: Ranked): Maybe<FigureWithError> {
  const reason = whyNotBothClasses(ranked);
  if (reason) return reason;
  const line = fitLogistic(ranked.levels, { fixedSlope: true });
  const inflation = inflationOf(ranked, line, { intercept: 1, slope: 0 });
  return withStandardError(line.intercept, { variance: 1 / line.information.intercept, inflation });
}

/** An item moves a coefficient by its residual times its `leverage`, which is a line in its score. */
function inflationOf({ items, outcomes, probabilities }: Ranked, line: Line, leverage: Line) {
  return meanOf(items, (_, index) => {
    const score = logit(at(probabilities, index));
    const residual = at(outcomes, index) - sigmoid(line.intercept + line.slope * score);
    return residual * (leverage.intercept + leverage.slope * score);
  }).inflation;
}

function whyNoSlope({ levels }: Ranked): ReasonCode | null {
  if (hasConstantScore(levels)) return 'constant_score';
  const positive = logitRange(levels, levels.positives);
  const negative = logitRange(levels, levels.negatives);
  return negative.most <= positive.least || positive.most <= negative.least ? 'separation' : null;
}
