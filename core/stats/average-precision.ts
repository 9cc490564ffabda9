import { at } from './arrays.ts';
import { type FigureWithError, withStandardError, Z } from './figure.ts';
import { isReason, type Maybe } from './reasons.ts';
import { logit, type Ranked, sigmoid } from './scores.ts';
import { meanOf } from './task-mean.ts';

/**
 * The uninterpolated area under the precision-recall curve, tied scores entering together. The
 * standard error is the infinitesimal jackknife's, and the interval is symmetric in log odds.
 */
export function averagePrecision(ranked: Ranked): Maybe<FigureWithError> {
  const { items, levels, levelOf, positives, negatives } = ranked;
  if (items.length === 0) return 'no_data';
  if (positives === 0 || negatives === 0) return 'one_class';

  // An item moves the precision at its own level and at each one below it.
  const ofPositive = new Float64Array(levels.length);
  const ofNegative = new Float64Array(levels.length);
  let [hits, flagged, sum, gain, loss] = [positives, items.length, 0, 0, 0];
  levels.forEach((level, position) => {
    const precision = hits / flagged;
    sum += level.positives * precision;
    gain += (level.positives * (1 - precision)) / flagged;
    loss += (level.positives * precision) / flagged;
    ofPositive[position] = precision + gain;
    ofNegative[position] = -loss;
    hits -= level.positives;
    flagged -= level.positives + level.negatives;
  });
  const value = sum / positives;
  const influence = meanOf(items, ({ positive }, index) => {
    const level = levelOf[index] ?? 0;
    return (positive ? at(ofPositive, level) - value : at(ofNegative, level)) / positives;
  });
  const variance = positives < 2 ? 'too_few_items' : influence.variance * items.length;
  const figure = withStandardError(value, { variance, inflation: influence.inflation });
  if (isReason(figure.interval) || isReason(figure.standardError)) return figure;
  const margin = (Z * figure.standardError) / (value * (1 - value));
  const interval = { low: sigmoid(logit(value) - margin), high: sigmoid(logit(value) + margin) };
  return { ...figure, interval };
}
