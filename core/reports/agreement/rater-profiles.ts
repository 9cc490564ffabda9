import { at, clamp, sumOf } from '../../stats/arrays.ts';
import { dawidSkene } from '../../stats/dawid-skene.ts';
import { isReason } from '../../stats/reasons.ts';
import { countPanels } from '../../stats/votes.ts';
import type { QuestionData } from '../data/question-data.ts';
import { missing } from '../estimates/to-estimate.ts';
import type { Section } from '../estimates/types.ts';
import type { DawidSkene } from './types.ts';

/**
 * A limit on the fit's work, in votes times categories. A larger fit is reported as not converged.
 */
const WORK_LIMIT = 5e7;
/**
 * The most options to fit, since each rater's confusion matrix has the square of this many cells.
 */
const MAX_OPTIONS = 50;

export function raterProfiles(data: QuestionData): Section<DawidSkene> {
  // Only shared items are used. On an item with one rater, the model would always find that rater
  // right.
  const { codebook, raters, shared: units } = data;
  if (!codebook.isChoice) return missing('not_applicable');
  const { size } = codebook;
  if (size > MAX_OPTIONS) return missing('too_many_options');
  const votes = sumOf(countPanels(units), ({ panel }) => panel.votes.length);
  const maxIterations = clamp(Math.floor(WORK_LIMIT / (votes * size + 1)), 20, 1000);
  const model = dawidSkene(units, size, { maxIterations });
  if (isReason(model)) return missing(model);

  const prior = [...model.prior];
  const profiles = raters.map((rater, position) => {
    const cells = model.confusions.get(position);
    if (!cells) return { rater, confusion: prior.map(() => null), accuracy: null };
    const confusion = prior.map((share, truth) =>
      share === 0 ? null : [...cells.subarray(truth * size, (truth + 1) * size)],
    );
    const accuracy = sumOf(
      prior.entries(),
      ([truth, share]) => share * at(cells, truth * (size + 1)),
    );
    return { rater, confusion, accuracy };
  });
  return { converged: model.converged, iterations: model.iterations, prior, profiles };
}
