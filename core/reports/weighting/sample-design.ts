import { IMPORTED_SAMPLE } from '../../model/study.ts';
import { sumOf } from '../../stats/arrays.ts';
import type { ReasonCode } from '../../stats/reasons.ts';
import type { OfTask } from '../../stats/task-mean.ts';
import { EVERY_QUESTION } from '../data/population.ts';
import { lacksReference, type QuestionData, type Unit } from '../data/question-data.ts';
import type { Dataset, Rating } from '../dataset.ts';
import { undecidedIn } from '../judges/judge-gaps.ts';
import { isByChance } from '../options.ts';
import type { SampleDesign } from '../rates/types.ts';
import { balanceOf, inclusionIn } from './balance.ts';
import { allQueueCovers, framesOf, TOLERANCE } from './frames.ts';
import type { Weighting } from './types.ts';
import { couldBeValidationSet } from './validation-set.ts';
import { weightingOf } from './weighting.ts';

export interface Drawn extends OfTask {
  unit: Unit;
}

/** The items from which a rate is estimated, and how they were chosen. */
export interface Sample {
  design: SampleDesign;
  /**
   * The sampled items, with any weights. Items with no reference, as after a tie or a skip, are
   * included.
   */
  reached: Drawn[];
  /** Why the sample does not stand for the other items. Null if it does. */
  flaw: ReasonCode | null;
  mayBeEnriched?: boolean;
}

const hasReference = ({ unit }: Drawn) => unit.reference !== null;

export function referencedIn({ reached }: Sample): Drawn[] {
  return reached.filter(hasReference);
}

/** The sample as it was designed or declared, once it has been checked against the data. */
export function sampleOf(data: QuestionData): Sample {
  const sample = designedSample(data);
  const { design, reached, flaw } = sample;
  if (flaw || design === 'census' || !data.balance) return sample;
  if (design === 'validation' && !couldBeValidationSet(data)) {
    return { ...sample, flaw: 'not_validation' };
  }
  // The judges' figures may also count labels from outside the sample, which the rate does not.
  const isWhole = design === 'stratified' || reached.length === reachedIn(data).length;
  const entries = [...new Set(reached.map(({ unit }) => unit.entry))];
  const balance = isWhole
    ? data.balance
    : balanceOf(data, { entries, inclusions: null, reachesAll: true }, null);
  const { isPartial, differsBy, mayBeEnriched } = balance;
  if (isPartial) return { ...sample, flaw: 'partial_frame' };
  if (differsBy.length === 0) {
    // A table's few blank cells are missing answers in the sample, and not items outside it.
    const hasBlanks = isWhole && design === 'random' && undecidedIn(data) !== lacksReference;
    return hasBlanks ? simple(design, data.units) : sample;
  }
  const weighted = reached.flatMap((each) => {
    const inclusion = inclusionIn(balance, each.unit.index, each.unit.entry);
    return inclusion ? { ...each, inclusion } : [];
  });
  return { ...sample, reached: weighted, mayBeEnriched: mayBeEnriched && design !== 'validation' };
}

function reachedIn({ units }: QuestionData): Unit[] {
  return units.filter(({ reachedBy }) => reachedBy.length > 0);
}

export function designedSample(data: QuestionData): Sample {
  const reached = reachedIn(data);
  if (isCensus(data)) return simple('census', reached);
  const weighting = data.weighting ?? weightingOf(data);
  return weighting ? weighted(weighting, reached) : evenSample(data, reached);
}

/**
 * Labels that were selected in different ways cannot be pooled, so this takes the largest sample
 * that is sound, or failing that, the largest of any kind.
 */
function evenSample(data: QuestionData, reached: Unit[]): Sample {
  const { population } = data;
  const { importedSelection } = population.options;
  const from = (queues: (string | null)[]) =>
    reached.filter((unit) => unit.reachedBy.some((label) => cameThrough(queues, label, unit)));
  const sources = [
    ...framesOf(population),
    ...population.dataset.queues
      .filter(({ reason }) => reason === 'all')
      .map(({ id }) => ({ queues: [id], covers: allQueueCovers(population) })),
    ...(isByChance(importedSelection) ? [{ queues: [null], covers: true }] : []),
  ];
  const through = (covering: boolean) =>
    from(sources.flatMap(({ queues, covers }) => (covers === covering ? queues : [])));
  const samples = [
    simple('random', through(true)),
    simple('random', through(false), 'partial_frame'),
    simple('validation', importedSelection === 'validation' ? from([null]) : []),
  ]
    .filter((sample) => sample.reached.some(hasReference))
    .sort((a, b) => b.reached.length - a.reached.length);
  return samples.find(({ flaw }) => flaw === null) ?? samples[0] ?? unsampled(data, reached);
}

function weighted({ inclusions, isUniform, sampling }: Weighting, reached: Unit[]): Sample {
  if (inclusions.size === 0) return simple('stratified', reached, 'unlabelled_stratum');
  const units = reached.filter(({ entry }) => inclusions.has(entry.position));
  const flaw = sampling.covers ? null : 'partial_frame';
  if (isUniform) return simple('random', units, flaw);
  const inclusionOf = ({ entry }: Unit) => inclusions.get(entry.position);
  const drawn = units.map((unit) => ({ task: unit.task, inclusion: inclusionOf(unit), unit }));
  return { design: 'stratified', reached: drawn, flaw };
}

/** "Cannot tell", ties and skips count as labelled: the item was not passed over. */
export function isCensus(data: QuestionData): boolean {
  const { units, question, admission } = data;
  const { entries } = data.population;
  if (entries.length === 0 || holdsOnlySample(data.population.dataset)) return false;
  const first = question.when?.question;
  // A conditional question has reached every item whose parent question was answered, either way.
  const reaches = (each: Rating) =>
    [first, EVERY_QUESTION].includes(each.question) && admission.objectionTo(each) === null;
  if (first)
    return entries.every(
      ({ ratings, unanswered }) => ratings.some(reaches) || unanswered.some(reaches),
    );
  if (units.some(({ reachedBy }) => reachedBy.length === 0)) return false;
  return (
    question.scope === 'trajectory' || new Set(units.map((u) => u.entry)).size === entries.length
  );
}

/** A labels export may hold only a sample, whose weights then add up to more items than it has. */
function holdsOnlySample({ queues, items }: Dataset): boolean {
  const members = queues.find(({ id }) => id === IMPORTED_SAMPLE)?.members ?? [];
  return (
    sumOf(members, ({ probability }) => 1 / (probability ?? 1)) > items.length * (1 + TOLERANCE)
  );
}

/** An adjudication selects an item only when it has no other label. */
function cameThrough(queues: (string | null)[], { role, queue }: Rating, { panel }: Unit): boolean {
  return (role === 'rating' || panel.votes.length === 0) && queues.includes(queue);
}

function simple(design: SampleDesign, units: Unit[], flaw: ReasonCode | null = null): Sample {
  return { design, reached: units.map((unit) => ({ task: unit.task, unit })), flaw };
}

function unsampled({ admission }: QuestionData, reached: Unit[]): Sample {
  const referenced = reached.filter(({ reference }) => reference !== null);
  if (referenced.length === 0) return simple('unknown', reached, 'no_data');
  return referenced.every(({ labels }) => labels.some(admission.isHandPicked))
    ? simple('hand-picked', reached, 'hand_picked')
    : simple('unknown', reached, 'unknown_selection');
}
