import { countOf, sumOf } from '../../stats/arrays.ts';
import { compareNames, type Population } from '../data/population.ts';
import type { Dataset, DatasetItem, DatasetQueue } from '../dataset.ts';

export interface FrameMember {
  /** The item's position in `Dataset.items`. */
  item: number;
  /** The inverse of the item's probability of being drawn. */
  weight: number;
  stratum: string | null;
}

/** A random draw, and the items that it was drawn from. It does not depend on labels. */
export interface Frame {
  name: string;
  /** The queues that serve the draw. Null stands for imported labels. */
  queues: (string | null)[];
  /** The drawn items that pass the report's filters. */
  members: FrameMember[];
  /** How many members each stratum has, whatever the filters. */
  drawn: Map<string | null, number>;
  /**
   * The plans before this one. Their members could not be drawn again, and stand only for
   * themselves.
   */
  earlier: Frame[];
  /** How many of the study's items this plan or an earlier one could draw or set aside. */
  reach: number;
  setAside: number;
  /** Every item in reach had the same chance of being in this draw or an earlier plan's. */
  isUniform: boolean;
  /** The draw reaches every item of the report. */
  covers: boolean;
  /** Only for a plan that reached all of some runs: the positions of those runs' items. */
  ofRuns?: ReadonlySet<number>;
}

/**
 * The relative slack in a frame's size. Probabilities may have been rounded, and so few late items
 * hardly move a rate.
 */
export const TOLERANCE = 0.005;

export function haveSameReach(first: Pick<Frame, 'reach'>, second: Pick<Frame, 'reach'>): boolean {
  return Math.abs(first.reach - second.reach) <= TOLERANCE * first.reach;
}

/** The study's random and stratified queues, each plan after those before it. */
export function framesOf(population: Population): Frame[] {
  const queues = population.dataset.queues
    .filter(({ reason }) => reason === 'random' || reason === 'stratified')
    .sort((a, b) => (a.plan?.wave ?? 0) - (b.plan?.wave ?? 0) || compareNames(a.id, b.id));
  if (queues.length === 0) return [];
  const passing = new Set(population.entries.map(({ position }) => position));
  const waves: Frame[] = [];
  const frames = queues.map((queue) => {
    const frame = frameOf(queue, queue.plan ? [...waves] : [], population, passing);
    if (queue.plan) waves.push(frame);
    return frame;
  });
  const parts = queues.filter(({ plan }, index) => !plan && !frames[index]?.covers);
  if (!areOfDifferentRuns(parts, population)) return frames;
  const whole = frameOf(joined(parts), [], population, passing);
  return whole.covers ? [...frames, { ...whole, queues: parts.map(({ id }) => id) }] : frames;
}

/** The `all` queue is served in hash order, so any part of it is a simple random sample. */
export function allQueueCovers({ entries }: Population): boolean {
  return entries.every(({ item }) => item.stepCount !== null);
}

/** Queues that each sample different runs may together be the strata of the whole study. */
function areOfDifferentRuns(queues: DatasetQueue[], { dataset }: Population): boolean {
  const runs = queues.flatMap(({ members }) => [
    ...new Set(members.map(({ item }) => dataset.items[item]?.run)),
  ]);
  return queues.length > 1 && new Set(runs).size === runs.length;
}

function joined(queues: DatasetQueue[]): DatasetQueue {
  const members = queues.flatMap(({ name, members }) =>
    members.map((member) => ({
      ...member,
      stratum: member.stratum === null ? name : `${name}: ${member.stratum}`,
    })),
  );
  return { id: '', name: queues.map(({ name }) => name).join(', '), reason: 'stratified', members };
}

/**
 * A sample's weights add up to the number of items that it was drawn from, so they fall short if it
 * was drawn from one run, or before a later import.
 */
function frameOf(
  queue: DatasetQueue,
  before: Frame[],
  { dataset, entries, withinQueue }: Population,
  passing: Set<number>,
): Frame {
  // In a report on a queue's own items, every item was certain to be chosen.
  const all = queue.members.map(({ item, probability, stratum }) => ({
    item,
    weight: withinQueue ? 1 : 1 / (probability ?? Number.NaN),
    stratum,
  }));
  const members = all.filter(({ item }) => passing.has(item));
  const setAside = withinQueue ? 0 : (queue.plan?.setAside ?? 0);
  const taken = sumOf(before, ({ drawn }) => sumOf(drawn.values(), (count) => count));
  const reach = sumOf(all, ({ weight }) => weight) + taken + setAside;

  // A filter may have narrowed the report to the frame. If so, the weights of the members that pass
  // the filter add up to the number of filtered items, within three standard errors.
  const earlier = before.filter((frame) => frame.members.length > 0);
  const slack = 3 * Math.sqrt(sumOf(members, ({ weight }) => weight * (weight - 1)));
  const most =
    sumOf(members, ({ weight }) => weight) +
    sumOf(earlier, (frame) => frame.members.length) +
    (members.length > 0 ? setAside : 0) +
    slack;
  const limit = reach * (1 + TOLERANCE);
  // That slack must not let a plan of some runs speak for another run.
  const runs = queue.plan?.isOfRuns && new Set(all.map(({ item }) => dataset.items[item]?.run));
  const reachesRuns = !runs || entries.every(({ run }) => runs.has(run));
  const ofRuns = runs
    ? itemsOfRuns(dataset, runs, queue.plan?.wave ?? 0, reach - taken)
    : undefined;

  const strata = Map.groupBy(all, ({ stratum }) => stratum);
  const isEven = all.every(({ weight }) => weight === all[0]?.weight);
  const tookAll = isEven && all[0]?.weight === 1 && !withinQueue;
  return {
    name: queue.name,
    queues: [queue.id],
    members,
    drawn: new Map([...strata].map(([stratum, own]) => [stratum, own.length])),
    earlier,
    reach,
    setAside,
    isUniform:
      isEven &&
      (queue.reason === 'random' || tookAll) &&
      earlier.every((frame) => frame.isUniform && haveSameReach(frame, { reach })),
    covers:
      limit >= dataset.items.length || (reachesRuns && Math.min(limit, most) >= entries.length),
    ofRuns,
  };
}

/** Undefined unless the plan's `size` is all that earlier plans left of the runs that it drew from. */
function itemsOfRuns(
  { items, queues }: Dataset,
  runs: Set<DatasetItem['run'] | undefined>,
  wave: number,
  size: number,
) {
  const found = new Set(items.flatMap(({ run }, item) => (runs.has(run) ? item : [])));
  const before = queues.filter(({ plan }) => plan && plan.wave < wave);
  const taken = sumOf(before, ({ members }) => countOf(members, ({ item }) => found.has(item)));
  return Math.abs(size + taken - found.size) < 0.5 ? found : undefined;
}
