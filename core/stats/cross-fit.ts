import { at, column } from './arrays.ts';
import { isReason, type Maybe } from './reasons.ts';
import { type Levels, levelsOutside, type Ranked, type Scores } from './scores.ts';

type Recalibrate = (probability: number) => number;
export type Fit = (levels: Levels) => Maybe<Recalibrate>;

/**
 * Gives each item the probability from a fit that never saw its fold. The training sets are
 * prepared once, for any number of methods.
 */
export function crossFitter(
  ranked: Ranked,
  itemFolds: readonly number[],
  folds: number,
): (method: Fit) => Maybe<Scores> {
  const { items, outcomes, probabilities, weights } = ranked;
  const trainingSets = Array.from({ length: folds }, (_, fold) =>
    levelsOutside(ranked, itemFolds, fold),
  );
  return (method) => {
    if (folds < 2) return 'too_few_items';
    const fits: Recalibrate[] = [];
    for (const training of trainingSets) {
      const fitted = method(training);
      if (isReason(fitted)) return fitted;
      fits.push(fitted);
    }
    const heldOut = column(
      items.length,
      (index) => fits[itemFolds[index] ?? 0]?.(at(probabilities, index)) ?? Number.NaN,
    );
    return { items, outcomes, probabilities: heldOut, weights };
  };
}
