import { addTo, at } from './arrays.ts';
import { isReason, type Maybe } from './reasons.ts';
import type { Level, Ranked, Scored } from './scores.ts';

type Recalibrate = (probability: number) => number;
export type Fit = (levels: readonly Level[]) => Maybe<Recalibrate>;

/**
 * Gives each item the probability from a fit that never saw its fold. The training sets are
 * prepared once, for any number of methods.
 */
export function crossFitter(
  { items, levels, levelOf }: Ranked,
  foldOf: (item: Scored, index: number) => number,
  folds: number,
): (method: Fit) => Maybe<Scored[]> {
  const itemFolds = items.map(foldOf);
  const trainingSets = Array.from({ length: folds }, (_, fold) => {
    const positives = new Float64Array(levels.length);
    const negatives = new Float64Array(levels.length);
    items.forEach(({ positive }, index) => {
      if (itemFolds[index] !== fold)
        addTo(positive ? positives : negatives, levelOf[index] ?? 0, 1);
    });
    const kept: Level[] = [];
    levels.forEach((level, position) => {
      const [yes, no] = [at(positives, position), at(negatives, position)];
      if (yes === level.positives && no === level.negatives) kept.push(level);
      else if (yes + no > 0) kept.push({ ...level, positives: yes, negatives: no });
    });
    return kept;
  });
  return (method) => {
    if (folds < 2) return 'too_few_items';
    const fits: Recalibrate[] = [];
    for (const training of trainingSets) {
      const fitted = method(training);
      if (isReason(fitted)) return fitted;
      fits.push(fitted);
    }
    return items.map(({ task, positive, probability }, index) => ({
      task,
      positive,
      probability: fits[itemFolds[index] ?? 0]?.(probability) ?? probability,
    }));
  };
}
