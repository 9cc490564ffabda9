import type { Question } from '../../model/rubric.ts';
import type { Population } from '../data/population.ts';
import { type QuestionData, readQuestion, type Unit } from '../data/question-data.ts';
import type { Rating } from '../dataset.ts';
import { balanceOf, handPickedBalance, inclusionIn } from './balance.ts';
import { labelsByEntry } from './labelled-frames.ts';
import { designedSample, isCensus } from './sample-design.ts';
import { withStepWeights } from './step-balance.ts';
import type { Balance, Weighting } from './types.ts';
import { weightingOf } from './weighting.ts';

const known = new WeakMap<Population, Map<Question, QuestionData>>();

/**
 * Reads a question as a report counts it. Items are weighted if their chances were unequal, or if
 * the labelled items turn out to differ from the others. Labels for which no weight can be found
 * are left out.
 */
export function readWeighted(population: Population, question: Question): QuestionData {
  const questions = known.get(population) ?? new Map<Question, QuestionData>();
  const data = questions.get(question) ?? balanced(readDesigned(population, question));
  known.set(population, questions.set(question, data));
  return data;
}

export function wantsWeights({ options }: Population): boolean {
  return !options.unweighted && !options.includeHandPicked;
}

function balanced(data: QuestionData): QuestionData {
  const { population, question, admission, weighting } = data;
  const balance = findBalance(data);
  if (!balance?.differsBy.length || !wantsWeights(population)) return { ...data, balance };
  const weighted = readQuestion(population, question, admission, (index, entry) =>
    inclusionIn(balance, index, entry),
  );
  // Agreement keeps its allowance for each plan's share of overlapped items.
  const shared = weighted.shared.flatMap((unit) => {
    const { position } = unit.entry;
    const [designed, whereShared] = [weighting?.inclusions, weighting?.whereShared];
    const scale =
      (whereShared?.get(position)?.weight ?? 1) / (designed?.get(position)?.weight ?? 1);
    const { inclusion } = unit;
    if (!inclusion) return [];
    return scale === 1
      ? unit
      : { ...unit, inclusion: { ...inclusion, weight: inclusion.weight * scale } };
  });
  return { ...weighted, shared, weighting, balance, weighted: 'all' };
}

/** Null if there is nothing to compare, because no item is labelled or every item is. */
export function findBalance(data: QuestionData): Balance | null {
  const { population, question, units, admission, weighting } = data;
  const reached = units.filter(({ reachedBy }) => reachedBy.length > 0);
  if (question.type === 'text' || reached.length === 0 || isCensus(data)) return null;
  const isPicked = ({ labels }: Unit) => labels.length > 0 && labels.every(admission.isHandPicked);
  if (!population.options.includeHandPicked && reached.some(isPicked)) {
    return handPickedBalance(data, [...new Set(reached.map(({ entry }) => entry))]);
  }
  const isWeighted = weighting && !weighting.isUniform && weighting.inclusions.size > 0;
  const inclusions = isWeighted ? weighting.inclusions : null;
  const labels = labelsByEntry(data);
  const entries = population.entries.filter(
    (entry) => labels.has(entry) && (!inclusions || inclusions.has(entry.position)),
  );
  if (entries.length === 0) return null;
  const sample = designedSample(data);
  const inSample = new Set(sample.reached.map(({ unit }) => unit));
  const isPartial =
    sample.flaw === 'partial_frame' &&
    (inclusions !== null || reached.every((unit) => inSample.has(unit)));
  const whole = population.whole ? readWeighted(population.whole, question).balance : null;
  const balance = balanceOf(data, { entries, inclusions, reachesAll: !isPartial }, whole);
  return question.scope === 'step' ? withStepWeights(data, balance) : balance;
}

/** Reads a question with the weights that the samples' designs give. */
function readDesigned(population: Population, question: Question): QuestionData {
  const data = readQuestion(population, question);
  const weighting = weightingOf(data);
  if (!weighting) return data;
  if (!wantsWeights(population)) return { ...data, weighting };
  if (isCensus(data)) {
    // If every item has a label the judges need no weights, but agreement may: only a sample may
    // have a second label.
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
  const sampled = readQuestion(population, question, admission, (_, { position }) =>
    inclusions.get(position),
  );
  return { ...sampled, shared: sharedInSample(sampled, weighting), weighting, weighted: 'all' };
}

function sharedInSample({ shared }: QuestionData, { whereShared, isUniform }: Weighting): Unit[] {
  return shared.flatMap((unit) => {
    const inclusion = whereShared.get(unit.entry.position);
    if (!inclusion) return [];
    return isUniform ? unit : { ...unit, inclusion };
  });
}
