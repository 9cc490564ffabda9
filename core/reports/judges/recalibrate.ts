import { isReason } from '../../stats/reasons.ts';
import { judgeNamed, questionNamed } from '../data/look-up.ts';
import { populationOf } from '../data/population.ts';
import type { Dataset } from '../dataset.ts';
import { missing } from '../estimates/to-estimate.ts';
import type { RecalibrationMethod, ReportOptions } from '../options.ts';
import type { Section } from '../types.ts';
import { crossFitByTask, FITS, gradedOf, rankedOf, scoreRangeOf } from './calibration.ts';

export interface RecalibratedProbability {
  /** The item's id. */
  item: string;
  step: number | null;
  probability: number;
  /** The item was among those fitted to, so its probability is from the other folds. */
  heldOut: boolean;
}

/**
 * A new probability for every answer that has one, or a score, inside the filters or not. The fit uses the
 * labelled items inside them, and those get the cross-fitted values that the report scores.
 */
export function recalibratedProbabilities(
  dataset: Dataset,
  options: ReportOptions,
  { judge, question, method }: { judge: string; question: string; method: RecalibrationMethod },
): Section<RecalibratedProbability[]> {
  const data = questionNamed(populationOf(dataset, options), question);
  const { marked } = judgeNamed(data, judge);
  const ranked = rankedOf(data, marked);
  if (isReason(ranked)) return missing(ranked);
  const crossFitted = crossFitByTask(ranked).heldOut(method);
  if (isReason(crossFitted)) return missing(crossFitted);
  const recalibrate = FITS[method](ranked.levels);
  if (isReason(recalibrate)) return missing(recalibrate);

  const isScored = scoreRangeOf(marked) !== null;
  const heldOut = new Map(
    gradedOf(marked).map(({ unit }, index) => [
      `${unit.entry.position}:${unit.step}`,
      crossFitted.probabilities[index],
    ]),
  );
  return dataset.judgements.flatMap(({ item, step, status, ...source }) => {
    const id = dataset.items[item]?.id;
    const grade = (isScored ? source.score : source.probability) ?? null;
    if (source.judge !== judge || source.question !== question) return [];
    if (status !== 'answered' || grade === null || id === undefined) return [];
    const own = heldOut.get(`${item}:${step}`);
    return {
      item: id,
      step,
      probability: own ?? recalibrate(grade),
      heldOut: own !== undefined,
    };
  });
}
