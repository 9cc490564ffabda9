import { at, column } from './arrays.ts';
import { type FigureWithError, withStandardError } from './figure.ts';
import { isReason, type Maybe } from './reasons.ts';
import { type Ranked, shareOfOneMore, whyNotBothClasses } from './scores.ts';
import { meanOf } from './task-mean.ts';

interface Placed {
  area: number;
  /** How far each item's share of correctly ordered pairs is from the area. */
  deviations: Float64Array;
}

/** The share of its pairs that an unseen, badly ranked item is assumed to get wrong. */
const BADLY_RANKED = 0.5;

/** The chance that a positive outscores a negative, ties counting half, with DeLong's interval. */
export function auroc(ranked: Ranked): Maybe<FigureWithError> {
  const placed = place(ranked);
  if (isReason(placed)) return placed;
  const [share, { area }] = [shareOfOneMore(ranked), placed];
  const unseen = {
    down: share * area * BADLY_RANKED,
    up: share * (1 - area),
    range: [0, 1] as const,
  };
  return { ...deLong(ranked, placed, 0), unseen };
}

/** DeLong's paired comparison. Both arguments must hold the same items in the same order. */
export function aurocDifference(first: Ranked, second: Ranked): Maybe<FigureWithError> {
  const [a, b] = [place(first), place(second)];
  if (isReason(a)) return a;
  if (isReason(b)) return b;
  const deviations = a.deviations.map((each, index) => each - at(b.deviations, index));
  const step = shareOfOneMore(first) * BADLY_RANKED;
  return {
    ...deLong(first, { area: a.area - b.area, deviations }, -1),
    unseen: { down: step, up: step, range: [-1, 1] },
  };
}

function place(ranked: Ranked): Maybe<Placed> {
  const reason = whyNotBothClasses(ranked);
  if (reason) return reason;
  const { outcomes, levels, levelOf, positives, negatives } = ranked;
  const ofPositive = new Float64Array(levels.probabilities.length);
  const ofNegative = new Float64Array(levels.probabilities.length);
  let [negativesBelow, positivesAbove, ordered] = [0, positives, 0];
  for (let level = 0; level < ofPositive.length; level++) {
    const tiedPositives = at(levels.positives, level);
    const tiedNegatives = at(levels.negatives, level);
    positivesAbove -= tiedPositives;
    ofPositive[level] = (negativesBelow + tiedNegatives / 2) / negatives;
    ofNegative[level] = (positivesAbove + tiedPositives / 2) / positives;
    ordered += tiedPositives * (negativesBelow + tiedNegatives / 2);
    negativesBelow += tiedNegatives;
  }
  const area = Math.min(1, ordered / (positives * negatives));
  const deviations = column(
    outcomes.length,
    (index) => at(at(outcomes, index) === 1 ? ofPositive : ofNegative, levelOf[index] ?? 0) - area,
  );
  return { area, deviations };
}

function deLong(ranked: Ranked, placed: Placed, min: number) {
  const { items, outcomes } = ranked;
  const { ofPositives, ofNegatives } = ranked.counts;
  // The geometric mean of a class's weight, and that weight less one average item.
  const spread = (weight: number, count: number) =>
    count < 2 ? 1 : Math.sqrt(weight * (weight - weight / count));
  const positive = spread(ranked.positives, ofPositives);
  const negative = spread(ranked.negatives, ofNegatives);
  const influence = meanOf(
    items,
    (_, index) => at(placed.deviations, index) / (at(outcomes, index) === 1 ? positive : negative),
  );
  const tooFew = ofPositives < 2 || ofNegatives < 2;
  const variance = tooFew ? 'too_few_items' : influence.variance * items.length;
  return withStandardError(placed.area, { variance, inflation: influence.inflation, min, max: 1 });
}
