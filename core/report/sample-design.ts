import type { DatasetQueue, Rating } from '../dataset.ts';
import { countOf, sumOf } from '../stats/arrays.ts';
import type { ReasonCode } from '../stats/reasons.ts';
import type { OfTask } from '../stats/task-mean.ts';
import { compareNames, type Entry, type Population } from './population.ts';
import type { QuestionData, Unit } from './question-data.ts';
import type { SampleDesign } from './types.ts';

export interface Drawn extends OfTask {
  unit: Unit;
  /** How many items this one stands for. */
  weight: number;
  stratum: string | null;
}

/** The items with a reference from which a rate is estimated, and how they were chosen. */
export interface Sample {
  design: SampleDesign;
  drawn: Drawn[];
  /** Why they do not stand for the other items, if they do not. */
  flaw: ReasonCode | null;
}

/** Probabilities may have been rounded, and a few late items cannot move a rate by more. */
const FRAME_TOLERANCE = 0.005;

/**
 * Labels that were selected in different ways cannot be pooled, so this takes the largest sample
 * that is sound, or failing that, the largest of any kind.
 */
export function sampleOf(data: QuestionData): Sample {
  const { dataset, options } = data.population;
  const referenced = data.units.filter(({ reference }) => reference !== null);
  if (isCensus(data)) return simple('census', referenced);

  const from = (queues: (string | null)[]) =>
    referenced.filter((unit) => unit.labels.some((label) => cameThrough(queues, label, unit)));
  const queues = dataset.queues
    .filter(({ reason }) => reason !== 'hand-picked')
    .sort((a, b) => compareNames(a.id, b.id));
  const whole = queues.filter((queue) => covers([queue], data.population));
  const random = whole.filter(isUniform).map(({ id }): string | null => id);
  if (options.importedSelection === 'random') random.push(null);
  // Queues that each sample a part, such as one run, may be the strata of the whole.
  const parts = queues.filter((queue) => !whole.includes(queue));
  const weightedSets = [
    ...whole.filter((queue) => !isUniform(queue)).map((queue) => [queue]),
    parts,
  ];

  const samples = [
    simple('random', from(random)),
    ...weightedSets.map((set) => weighted(set, from(set.map(({ id }) => id)), data)),
    simple('validation', options.importedSelection === 'validation' ? from([null]) : []),
  ]
    .filter(({ drawn }) => drawn.length > 0)
    .sort((a, b) => b.drawn.length - a.drawn.length);
  return samples.find(({ flaw }) => flaw === null) ?? samples[0] ?? unsampled(data, referenced);
}

/** "Cannot tell" and ties count as labelled: the item was not passed over. */
function isCensus(data: QuestionData): boolean {
  const { units, question } = data;
  const { entries } = data.population;
  if (entries.length === 0) return false;
  if (question.when) return entriesAsked(data)?.length === entries.length;
  if (units.some(({ labels }) => labels.length === 0)) return false;
  return (
    question.scope === 'trajectory' || new Set(units.map((u) => u.entry)).size === entries.length
  );
}

/** A conditional question has reached every item whose first question was answered, either way. */
function entriesAsked({ question: { when }, population }: QuestionData): Entry[] | undefined {
  return (
    when &&
    population.entries.filter(({ ratings }) =>
      ratings.some((each) => each.question === when.question),
    )
  );
}

/** An adjudication selects an item only when it has no other label. */
function cameThrough(queues: (string | null)[], { role, queue }: Rating, { panel }: Unit): boolean {
  return (role === 'rating' || panel.votes.length === 0) && queues.includes(queue);
}

function simple(design: SampleDesign, units: Unit[], flaw: ReasonCode | null = null): Sample {
  const drawn = units.map((unit) => ({ task: unit.task, unit, weight: 1, stratum: null }));
  return { design, drawn, flaw };
}

function unsampled({ admission }: QuestionData, referenced: Unit[]): Sample {
  if (referenced.length === 0) return simple('unknown', [], 'no_data');
  return referenced.every(({ labels }) => labels.some(admission.isHandPicked))
    ? simple('hand-picked', referenced, 'hand_picked')
    : simple('unknown', referenced, 'unknown_selection');
}

/** The `all` queue is served in hash order, so any part of it is a simple random sample. */
function isUniform({ reason, members }: DatasetQueue): boolean {
  if (reason === 'stratified') return false;
  return members.every(({ probability }) => probability === members[0]?.probability);
}

/** In a report on a queue's own items, each of them was certain to be chosen. */
function weightOf(probability: number | null, { withinQueue }: Population): number {
  return withinQueue ? 1 : 1 / (probability ?? Number.NaN);
}

/**
 * Whether every item had a chance. A sample's weights add up to the number of items that it was
 * drawn from, so they fall short if it was drawn from one run, or before a later import.
 */
function covers(queues: DatasetQueue[], population: Population): boolean {
  const { entries } = population;
  if (queues.some(({ reason }) => reason === 'all')) {
    return entries.every(({ item }) => item.stepCount !== null);
  }
  const members = queues.flatMap((queue) => queue.members);
  if (new Set(members.map(({ item }) => item)).size < members.length) return false;
  const weigh = (some: typeof members) =>
    some.map((each) => weightOf(each.probability, population));
  const frame = sumOf(weigh(members), (weight) => weight) * (1 + FRAME_TOLERANCE);
  if (frame >= population.dataset.items.length) return true;
  // A filter may have narrowed the report to the frame. If so, the members that pass it add up to
  // the filtered items, give or take three standard errors.
  const passing = new Set(entries.map(({ position }) => position));
  const weights = weigh(members.filter(({ item }) => passing.has(item)));
  const slack = 3 * Math.sqrt(sumOf(weights, (weight) => weight * (weight - 1)));
  return Math.min(frame, sumOf(weights, (weight) => weight) + slack) >= entries.length;
}

/** A stratum that is only partly labelled spreads its weight over the labels that it has. */
function weighted(queues: DatasetQueue[], units: Unit[], data: QuestionData): Sample {
  const { population } = data;
  const design = queues.every(isUniform) && queues.length === 1 ? 'random' : 'stratified';
  if (queues.some(({ reason }) => reason === 'all') || !covers(queues, population)) {
    return simple(design, units, 'partial_frame');
  }
  const inPopulation = new Set(population.entries.map(({ position }) => position));
  const reached = entriesAsked(data) ?? units.map(({ entry }) => entry);
  const labelled = new Set(reached.map(({ position }) => position));
  const members = queues.flatMap(({ name, members }) =>
    members
      .filter(({ item }) => inPopulation.has(item))
      .map(({ item, probability, stratum }) => ({
        item,
        weight: weightOf(probability, population),
        stratum: queues.length === 1 ? stratum : [name, stratum ?? []].flat().join(': '),
      })),
  );
  const byItem = new Map<number, Pick<Drawn, 'weight' | 'stratum'>>();
  for (const [stratum, own] of Map.groupBy(members, (member) => member.stratum)) {
    if (countOf(own, ({ item }) => labelled.has(item)) === 0) {
      return simple(design, units, 'unlabelled_stratum');
    }
    const done = sumOf(own, ({ item, weight }) => (labelled.has(item) ? weight : 0));
    const spread = sumOf(own, ({ weight }) => weight) / done;
    for (const { item, weight } of own) byItem.set(item, { weight: weight * spread, stratum });
  }
  const drawn = units.flatMap((unit) => {
    const member = byItem.get(unit.entry.position);
    return member ? [{ task: unit.task, unit, ...member }] : [];
  });
  return { design, drawn, flaw: null };
}
