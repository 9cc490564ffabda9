import { at, clamp, sumOf } from '../../stats/arrays.ts';
import { dawidSkene } from '../../stats/dawid-skene.ts';
import { isReason } from '../../stats/reasons.ts';
import { countPanels } from '../../stats/votes.ts';
import type { QuestionData } from '../data/question-data.ts';
import { missing } from '../estimates/to-estimate.ts';
import type { DawidSkene, Section } from '../types.ts';

/** In votes times categories. A crowd that would take longer is reported as not converged. */
const WORK_LIMIT = 5e7;
/** Each rater's profile has the square of this many cells. */
const MAX_OPTIONS = 50;

export function raterProfiles(data: QuestionData): Section<DawidSkene> {
  // On an item that only they labelled, the model would take a rater's word and find them right.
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
