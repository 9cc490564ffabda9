import { at, clamp } from './arrays.ts';
import { type FigureWithError, withStandardError, Z } from './figure.ts';
import { isReason, type Maybe } from './reasons.ts';
import { logit, type Ranked, shareOfOneMore, sigmoid, whyNotBothClasses } from './scores.ts';
import { meanOf } from './task-mean.ts';

/**
 * The uninterpolated area under the precision-recall curve, tied scores entering together. The
 * standard error is the infinitesimal jackknife's, and the interval is symmetric in log odds.
 */
export function averagePrecision(ranked: Ranked): Maybe<FigureWithError> {
  const reason = whyNotBothClasses(ranked);
  if (reason) return reason;
  const { items, outcomes, levels, levelOf, positives } = ranked;

  // An item moves the precision at its own level and at every lower level.
  const ofPositive = new Float64Array(levels.probabilities.length);
  const ofNegative = new Float64Array(levels.probabilities.length);
  let [hits, flagged, sum, gain, loss] = [positives, items.length, 0, 0, 0];
  for (let level = 0; level < ofPositive.length; level++) {
    const entering = at(levels.positives, level);
    const precision = clamp(hits / flagged, 0, 1);
    sum += entering * precision;
    gain += (entering * (1 - precision)) / flagged;
    loss += (entering * precision) / flagged;
    ofPositive[level] = precision + gain;
    ofNegative[level] = -loss;
    hits -= entering;
    flagged -= entering + at(levels.negatives, level);
  }
  const value = Math.min(1, sum / positives);
  const influence = meanOf(items, (_, index) => {
    const level = levelOf[index] ?? 0;
    const positive = at(outcomes, index) === 1;
    return (positive ? at(ofPositive, level) - value : at(ofNegative, level)) / positives;
  });
  const variance =
    ranked.counts.ofPositives < 2 ? 'too_few_items' : influence.variance * items.length;
  const share = shareOfOneMore(ranked);
  const figure = {
    ...withStandardError(value, { variance, inflation: influence.inflation }),
    unseen: { down: share * value, up: share * (1 - value), range: [0, 1] as const },
  };
  if (isReason(figure.interval) || isReason(figure.standardError)) return figure;
  const margin = (Z * figure.standardError) / (value * (1 - value));
  const interval = { low: sigmoid(logit(value) - margin), high: sigmoid(logit(value) + margin) };
  return { ...figure, interval };
}
