import type { Rating } from '../dataset.ts';
import type { ReasonCode } from '../stats/reasons.ts';
import type { OfTask } from '../stats/task-mean.ts';
import { allQueueCovers, framesOf } from './frames.ts';
import type { QuestionData, Unit } from './question-data.ts';
import type { SampleDesign } from './types.ts';
import { type Weighting, weightingOf } from './weighting.ts';

export interface Drawn extends OfTask {
  unit: Unit;
}

/** The items with a reference from which a rate is estimated, and how they were chosen. */
export interface Sample {
  design: SampleDesign;
  /** In a stratified design they have weights, unless a stratum has no label. */
  drawn: Drawn[];
  /** Why they do not stand for the other items, if they do not. */
  flaw: ReasonCode | null;
}

export function sampleOf(data: QuestionData): Sample {
  const referenced = data.units.filter(({ reference }) => reference !== null);
  if (isCensus(data)) return simple('census', referenced);
  const weighting = data.weighting ?? weightingOf(data);
  return weighting ? weighted(weighting, referenced) : evenSample(data, referenced);
}

/**
 * Labels that were selected in different ways cannot be pooled, so this takes the largest sample
 * that is sound, or failing that, the largest of any kind.
 */
function evenSample(data: QuestionData, referenced: Unit[]): Sample {
  const { population } = data;
  const { importedSelection } = population.options;
  const from = (queues: (string | null)[]) =>
    referenced.filter((unit) => unit.labels.some((label) => cameThrough(queues, label, unit)));
  const sources = [
    ...framesOf(population),
    ...population.dataset.queues
      .filter(({ reason }) => reason === 'all')
      .map(({ id }) => ({ queues: [id], covers: allQueueCovers(population) })),
    ...(importedSelection === 'random' ? [{ queues: [null], covers: true }] : []),
  ];
  const through = (covering: boolean) =>
    from(sources.flatMap(({ queues, covers }) => (covers === covering ? queues : [])));
  const samples = [
    simple('random', through(true)),
    simple('random', through(false), 'partial_frame'),
    simple('validation', importedSelection === 'validation' ? from([null]) : []),
  ]
    .filter(({ drawn }) => drawn.length > 0)
    .sort((a, b) => b.drawn.length - a.drawn.length);
  return samples.find(({ flaw }) => flaw === null) ?? samples[0] ?? unsampled(data, referenced);
}

function weighted({ inclusions, isUniform, sampling }: Weighting, referenced: Unit[]): Sample {
  if (inclusions.size === 0) return simple('stratified', referenced, 'unlabelled_stratum');
  const units = referenced.filter(({ entry }) => inclusions.has(entry.position));
  const flaw = sampling.covers ? null : 'partial_frame';
  if (isUniform) return simple('random', units, flaw);
  const inclusionOf = ({ entry }: Unit) => inclusions.get(entry.position);
  const drawn = units.map((unit) => ({ task: unit.task, inclusion: inclusionOf(unit), unit }));
  return { design: 'stratified', drawn, flaw };
}

/** "Cannot tell" and ties count as labelled: the item was not passed over. */
export function isCensus(data: QuestionData): boolean {
  const { units, question, admission } = data;
  const { entries } = data.population;
  if (entries.length === 0) return false;
  const first = question.when?.question;
  // A conditional question has reached every item whose first question was answered, either way.
  const reaches = (each: Rating) => each.question === first && admission.objectionTo(each) === null;
  if (first) return entries.every(({ ratings }) => ratings.some(reaches));
  if (units.some(({ labels }) => labels.length === 0)) return false;
  return (
    question.scope === 'trajectory' || new Set(units.map((u) => u.entry)).size === entries.length
  );
}

/** An adjudication selects an item only when it has no other label. */
function cameThrough(queues: (string | null)[], { role, queue }: Rating, { panel }: Unit): boolean {
  return (role === 'rating' || panel.votes.length === 0) && queues.includes(queue);
}

function simple(design: SampleDesign, units: Unit[], flaw: ReasonCode | null = null): Sample {
  return { design, drawn: units.map((unit) => ({ task: unit.task, unit })), flaw };
}

function unsampled({ admission }: QuestionData, referenced: Unit[]): Sample {
  if (referenced.length === 0) return simple('unknown', [], 'no_data');
  return referenced.every(({ labels }) => labels.some(admission.isHandPicked))
    ? simple('hand-picked', referenced, 'hand_picked')
    : simple('unknown', referenced, 'unknown_selection');
}
