import { at } from './arrays.ts';
import { type FigureWithError, withStandardError } from './figure.ts';
import { fitLogistic, hasConstantScore, type LogitLine, logitRange, solve } from './logistic.ts';
import type { Maybe, ReasonCode } from './reasons.ts';
import { logit, type Ranked, sigmoid, whyNotBothClasses } from './scores.ts';
import { meanOf } from './task-mean.ts';

/** An unseen outcome is allowed for only if the fit gives it at least this probability. */
const PLAUSIBLE = 0.1;

/**
 * The slope of the outcome's log odds on the judge's log odds. Below 1, the judge is overconfident.
 */
export function calibrationSlope(
  ranked: Ranked,
): Maybe<FigureWithError & { fitIntercept: number }> {
  const reason = whyNotBothClasses(ranked) ?? whyNoSlope(ranked);
  if (reason) return reason;
  const line = fitLogistic(ranked.levels);
  const inverse = solve(line.information, { intercept: 0, slope: 1 });
  const { inflation, unseen } = spreadOf(ranked, line, inverse);
  const figure = withStandardError(line.slope, { variance: inverse.slope, inflation });
  return { ...figure, unseen, fitIntercept: line.intercept };
}

/**
 * The shift in log odds that makes the mean probability right. Above 0, the judge understates the
 * risk.
 */
export function calibrationIntercept(ranked: Ranked): Maybe<FigureWithError> {
  const reason = whyNotBothClasses(ranked);
  if (reason) return reason;
  const line = fitLogistic(ranked.levels, { fixedSlope: true });
  const variance = 1 / line.information.intercept;
  const { inflation, unseen } = spreadOf(ranked, line, { intercept: variance, slope: 0 });
  return { ...withStandardError(line.intercept, { variance, inflation }), unseen };
}

/**
 * An item moves a coefficient by its residual times its leverage, which is linear in its log odds.
 */
function spreadOf(ranked: Ranked, line: LogitLine, leverage: LogitLine) {
  const { items, outcomes, probabilities, weights } = ranked;
  const unseen = { down: 0, up: 0, range: [-Infinity, Infinity] as const };
  const { inflation } = meanOf(items, (_, index) => {
    const score = logit(at(probabilities, index));
    const fitted = sigmoid(line.intercept + line.slope * score);
    const pull = leverage.intercept + leverage.slope * score;
    if (Math.min(fitted, 1 - fitted) >= PLAUSIBLE) {
      const shifts = [-fitted, 1 - fitted].map((residual) => at(weights, index) * residual * pull);
      unseen.down = Math.max(unseen.down, -Math.min(...shifts));
      unseen.up = Math.max(unseen.up, ...shifts);
    }
    return (at(outcomes, index) - fitted) * pull;
  });
  // Without weights the variance is the model's, which already counts the outcomes that were not seen.
  return { inflation, unseen: items[0]?.inclusion ? unseen : undefined };
}

function whyNoSlope({ levels }: Ranked): ReasonCode | null {
  if (hasConstantScore(levels)) return 'constant_score';
  const positive = logitRange(levels, levels.positives);
  const negative = logitRange(levels, levels.negatives);
  return negative.most <= positive.least || positive.most <= negative.least ? 'separation' : null;
}
