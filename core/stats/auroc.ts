import { at } from './arrays.ts';
import { type FigureWithError, withStandardError } from './figure.ts';
import { isReason, type Maybe } from './reasons.ts';
import type { Ranked } from './scores.ts';
import { meanOf } from './task-mean.ts';

interface Placed {
  area: number;
  /** How far each item's share of correctly ordered pairs is from the area. */
  deviations: Float64Array;
}

/** The chance that a positive outscores a negative, ties counting half, with DeLong's interval. */
export function auroc(ranked: Ranked): Maybe<FigureWithError> {
  const placed = place(ranked);
  return isReason(placed) ? placed : deLong(ranked, placed, 0);
}

/** DeLong's paired comparison. Both must hold the same items in the same order. */
export function aurocDifference(first: Ranked, second: Ranked): Maybe<FigureWithError> {
  const [a, b] = [place(first), place(second)];
  if (isReason(a)) return a;
  if (isReason(b)) return b;
  const deviations = a.deviations.map((each, index) => each - at(b.deviations, index));
  return deLong(first, { area: a.area - b.area, deviations }, -1);
}

function place({ items, levels, levelOf, positives, negatives }: Ranked): Maybe<Placed> {
  if (items.length === 0) return 'no_data';
  if (positives === 0 || negatives === 0) return 'one_class';
  const ofPositive = new Float64Array(levels.length);
  const ofNegative = new Float64Array(levels.length);
  let [negativesBelow, positivesAbove, ordered] = [0, positives, 0];
  levels.forEach((level, position) => {
    positivesAbove -= level.positives;
    ofPositive[position] = (negativesBelow + level.negatives / 2) / negatives;
    ofNegative[position] = (positivesAbove + level.positives / 2) / positives;
    ordered += level.positives * (negativesBelow + level.negatives / 2);
    negativesBelow += level.negatives;
  });
  const area = ordered / (positives * negatives);
  const deviations = items.map(
    ({ positive }, index) => at(positive ? ofPositive : ofNegative, levelOf[index] ?? 0) - area,
  );
  return { area, deviations: new Float64Array(deviations) };
}

function deLong({ items, positives, negatives }: Ranked, placed: Placed, min: number) {
  const spread = (size: number) => Math.sqrt(size * (size - 1));
  const influence = meanOf(
    items,
    ({ positive }, index) =>
      at(placed.deviations, index) / Math.max(1, spread(positive ? positives : negatives)),
  );
  const tooFew = positives < 2 || negatives < 2;
  const variance = tooFew ? 'too_few_items' : influence.variance * items.length;
  return withStandardError(placed.area, { variance, inflation: influence.inflation, min, max: 1 });
}
