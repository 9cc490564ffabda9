import { clamp } from './arrays.ts';
import { type Figure, type Unseen, Z } from './figure.ts';
import { heaviestOf } from './inclusion.ts';
import { isReason, type Maybe } from './reasons.ts';
import { attemptsAlike, type OfTask } from './task-mean.ts';

/** The allowance fades as a figure rests on more events, and is gone at this many. */
const ENOUGH_EVENTS = 25;

/**
 * The weight that one more task could have: the heaviest item's, times the attempts that would be
 * alike.
 */
export function unseenWeight(items: readonly OfTask[]): number {
  return heaviestOf(items) * attemptsAlike(items);
}

/** Builds an `Unseen` from the values that a figure would have with one more item of each kind. */
export function unseenFrom(
  value: number,
  withOneMore: Maybe<number>[],
  range: Unseen['range'],
): Unseen {
  const shifts = withOneMore.flatMap((each) => (isReason(each) ? [] : each - value));
  return { down: -Math.min(0, ...shifts), up: Math.max(0, ...shifts), range };
}

/**
 * A sample that happens to hold few or none of a rare kind of item, such as a judge's miss, looks
 * far more certain than it is. So each side of the interval is widened, as Wilson's is for a small
 * count. Nothing changes once a figure has 25 events' worth of variance.
 */
export function allowForUnseen({ unseen, ...figure }: Figure): Figure {
  const { value, interval } = figure;
  const showsNoSpread = interval === 'zero_variance' || interval === 'one_class';
  const seen = showsNoSpread ? { low: value, high: value } : interval;
  if (!unseen || isReason(seen)) return figure;
  const margins = [value - seen.low, seen.high - value].map((margin) => Math.max(0, margin));
  const [below = 0, above = 0] = margins;
  const low = clamp(value - stretched(below, unseen.down), ...unseen.range);
  const high = clamp(value + stretched(above, unseen.up), ...unseen.range);
  return low < high ? { ...figure, interval: { low, high } } : figure;
}

/** Widens one side of an interval, given that one more item could move the figure by `step`. */
export function stretched(margin: number, step: number, critical = Z): number {
  if (step === 0) return margin;
  const events = (margin / critical / step) ** 2;
  const lean = (critical ** 2 * step * Math.max(0, 1 - events / ENOUGH_EVENTS)) / 2;
  return lean + Math.hypot(margin, lean);
}
