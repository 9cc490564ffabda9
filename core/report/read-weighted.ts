import type { Rating } from '../dataset.ts';
import type { Question } from '../rubric.ts';
import type { Population } from './population.ts';
import { type QuestionData, readQuestion, type Unit } from './question-data.ts';
import { isCensus } from './sample-design.ts';
import { type Weighting, weightingOf } from './weighting.ts';

/**
 * A question as a report counts it. Where chances were unequal, each labelled item gets its weight,
 * and labels that no weight can be found for are left out.
 */
export function readWeighted(population: Population, question: Question): QuestionData {
  const data = readQuestion(population, question);
  const { unweighted, includeHandPicked } = population.options;
  const weighting = weightingOf(data);
  if (!weighting) return data;
  if (unweighted || includeHandPicked) return { ...data, weighting };
  if (isCensus(data)) {
    // Where every item has a label the judges need no weights, but only a sample may have a second.
    if (data.shared.length === data.units.length) return data;
    const shared = sharedInSample(data, weighting);
    return { ...data, shared, weighting, weighted: shared[0]?.inclusion ? 'agreement' : 'none' };
  }

  const { inclusions, isUniform, waiting } = weighting;
  const objectionToSample = ({ item, queue }: Rating) => {
    if (waiting.has(queue) && !inclusions.has(item)) return 'awaitingStrata';
    return inclusions.size > 0 && !inclusions.has(item) ? 'outsideSample' : null;
  };
  const admission = {
    ...data.admission,
    objectionTo: (rating: Rating) =>
      data.admission.objectionTo(rating) ?? objectionToSample(rating),
  };
  if (isUniform || inclusions.size === 0) {
    return { ...readQuestion(population, question, admission), weighting };
  }
  const sampled = readQuestion(population, question, admission, inclusions);
  return { ...sampled, shared: sharedInSample(sampled, weighting), weighting, weighted: 'all' };
}

function sharedInSample({ shared }: QuestionData, { whereShared, isUniform }: Weighting): Unit[] {
  return shared.flatMap((unit) => {
    const inclusion = whereShared.get(unit.entry.position);
    if (!inclusion) return [];
    return isUniform ? unit : { ...unit, inclusion };
  });
}
