import type { Question } from '../../model/rubric.ts';
import { sumOf } from '../../stats/arrays.ts';
import { effectiveCount, type Inclusion, type SampledStratum } from '../../stats/inclusion.ts';
import { memoize } from '../../util/memoize.ts';
import { compareNames, type Population } from '../data/population.ts';
import { type QuestionData, readQuestion } from '../data/question-data.ts';
import type { DrawnSample } from '../rates/types.ts';
import { type Frame, type FrameMember, framesOf, haveSameReach } from './frames.ts';
import { type LabelledFrame, labelledFrames } from './labelled-frames.ts';
import type { Weighting } from './types.ts';

/** How one sample, together with the plans before it, estimates the whole. */
interface Estimator {
  frame: LabelledFrame;
  certain: LabelledFrame[];
  covers: boolean;
  /** For a plan of some runs, an earlier estimator of the whole, which supplies the other runs. */
  rest?: Estimator;
}

type Weighted = Pick<FrameMember, 'item' | 'weight'>;

const ofWholes = new WeakMap<Population, (question: Question) => Weighting | null>();

function weightingOfWhole(whole: Population, question: Question): Weighting | null {
  const find =
    ofWholes.get(whole) ?? memoize((each: Question) => weightingOf(readQuestion(whole, each)));
  ofWholes.set(whole, find);
  return find(question);
}

/** Null where no label comes from a sample with unequal chances. */
export function weightingOf(data: QuestionData): Weighting | null {
  const { population, question } = data;
  const drawn = framesOf(population);
  if (question.type === 'text' || drawn.every(({ isUniform }) => isUniform)) return null;
  const frames = labelledFrames(data, drawn);
  const whole = population.whole && weightingOfWhole(population.whole, question);
  const part = whole?.sampling.covers && partOf(whole, population, frames);
  if (part) return part;
  const isUneven = frames.some(({ isStarted, isUniform }) => isStarted && !isUniform);
  return isUneven ? weigh(data, frames) : null;
}

/**
 * An item keeps its weight under a filter, so that a run has one rate wherever it is shown. Only a
 * part that the whole study's sample does not reach gets new weights.
 */
function partOf(whole: Weighting, { entries }: Population, frames: LabelledFrame[]) {
  const passing = new Set(entries.map(({ position }) => position));
  const cut = (all: Map<number, Inclusion>) =>
    new Map([...all].filter(([item]) => passing.has(item)));
  const inclusions = cut(whole.inclusions);
  if (inclusions.size === 0) return null;
  const own = (samples: DrawnSample[]) =>
    frames.filter(({ name }) => samples.some((sample) => sample.name === name)).map(describe);
  const { samples, waiting } = whole.sampling;
  const sampling = { ...whole.sampling, ...sizesOf(inclusions), samples: own(samples), waiting };
  return { ...whole, inclusions, whereShared: cut(whole.whereShared), sampling };
}

function sizesOf(inclusions: Map<number, Inclusion>) {
  const weights = [...inclusions.values()].map(({ weight }) => weight);
  return {
    items: inclusions.size,
    standsFor: Math.round(sumOf(weights, (weight) => weight)),
    effectiveItems: effectiveCount(weights),
  };
}

function weigh(data: QuestionData, frames: LabelledFrame[]): Weighting {
  const pool = poolOf(frames);
  const used = new Set(pool.flatMap(({ frame, certain }) => [...certain, frame]));
  const unusable = frames.filter(({ isStarted, isUsable }) => isStarted && !isUsable);
  const inclusions = inclusionsOf(data, pool, () => 1);
  return {
    inclusions,
    whereShared: inclusionsOf(data, pool, ({ overlap }) => overlap),
    isUniform: pool.length > 0 && pool.every(({ frame }) => frame.isUniform),
    waiting: new Set(unusable.flatMap(({ queues }) => queues)),
    sampling: {
      samples: frames.filter((frame) => used.has(frame)).map(describe),
      waiting: unusable.map(describe),
      ...sizesOf(inclusions),
      covers: pool.some(({ covers }) => covers),
      setAside: Math.max(0, ...pool.map(({ frame }) => frame.setAside)),
    },
  };
}

function labelledIn({ strata }: LabelledFrame): number {
  return sumOf(strata, ({ labelled }) => labelled.length);
}

/**
 * Samples can be pooled only if they stand for the same items. So this pools every sample that
 * covers the report, unless a sample that was drawn from fewer items, as before an import, has more
 * labels.
 */
function poolOf(frames: LabelledFrame[]): Estimator[] {
  const usable = frames.filter(({ isUsable }) => isUsable);
  const estimators: Estimator[] = [];
  for (const frame of usable) {
    const find = ({ queues }: Frame) => usable.find((each) => each.queues === queues);
    // The items that a simple random sample left are as good as the whole. A stratified sample
    // leaves a skewed set.
    const isWhole = frame.earlier.every((wave) => find(wave) || (wave.isUniform && wave.covers));
    const certain = frame.earlier.flatMap((wave) => find(wave) ?? []);
    const rest =
      frame.ofRuns && !frame.covers && certain.length === frame.earlier.length
        ? estimators.findLast((each) => each.covers && certain.includes(each.frame))
        : undefined;
    estimators.push({
      frame,
      certain,
      rest,
      covers: (frame.covers && isWhole) || rest !== undefined,
    });
  }
  const partial = estimators
    .filter(({ covers }) => !covers)
    .map((last) => [
      ...estimators.filter(
        ({ frame, covers }) =>
          !covers && last.certain.includes(frame) && haveSameReach(frame, last.frame),
      ),
      last,
    ]);
  const sizeOf = (pool: Estimator[]) =>
    sumOf(new Set(pool.flatMap(({ frame, certain }) => [frame, ...certain])), labelledIn);
  const pools = [estimators.filter(({ covers }) => covers), ...partial];
  return pools.reduce((best, pool) => (sizeOf(pool) > sizeOf(best) ? pool : best));
}

/** A stratum that is only partly labelled spreads its weight over the labels that it has. */
function spreadOver({ strata }: LabelledFrame, weightOf: (member: FrameMember) => number) {
  return strata.flatMap(({ members, labelled }) => {
    const spread = sumOf(members, weightOf) / sumOf(labelled, weightOf);
    return labelled.map((member) => ({ item: member.item, weight: weightOf(member) * spread }));
  });
}

/**
 * Each estimator is unbiased by itself, so any mean of them is too (Des Raj, 1956, for a plan that
 * follows another). Each is weighted by its effective number of labels. `shareOf` gives the random
 * share of a frame's labelled items that the figures will use.
 */
function inclusionsOf(
  data: QuestionData,
  pool: Estimator[],
  shareOf: (frame: LabelledFrame) => number,
): Map<number, Inclusion> {
  const isUsed = (frame: LabelledFrame) => shareOf(frame) > 0;
  const isComplete = ({ frame, rest }: Estimator): boolean =>
    isUsed(frame) && (!rest || isComplete(rest));
  function estimate({ frame, certain, rest }: Estimator): { size: number; items: Weighted[] } {
    const own = spreadOver(frame, ({ weight }) => weight / shareOf(frame));
    const before = certain
      .filter(isUsed)
      .flatMap((wave) => spreadOver(wave, () => 1 / shareOf(wave)));
    const size = effectiveCount(own.map(({ weight }) => weight)) * shareOf(frame);
    if (!rest) return { size, items: [...own, ...before] };
    const isOfRuns = ({ item }: Weighted) => frame.ofRuns?.has(item);
    const others = estimate(rest).items.filter((each) => !isOfRuns(each));
    return { size, items: [...own, ...before.filter(isOfRuns), ...others] };
  }
  const used = pool.filter(isComplete);
  const shares = used.map(estimate);
  const total = sumOf(shares, ({ size }) => size);
  const weights = new Map<number, number>();
  for (const { size, items } of shares) {
    for (const { item, weight } of items) {
      weights.set(item, (weights.get(item) ?? 0) + (weight * size) / total);
    }
  }
  const frames = new Set(used.flatMap(({ frame, certain }) => [...certain.filter(isUsed), frame]));
  return new Map(
    strataOf(data, [...frames]).flatMap(({ items, stratum }) =>
      items.map((item) => [item, { weight: weights.get(item) ?? 0, stratum }] as const),
    ),
  );
}

/** An item that several samples drew goes with the first of those samples. */
function strataOf({ units, question }: QuestionData, frames: LabelledFrame[]) {
  const steps = question.scope === 'step' && Map.groupBy(units, ({ entry }) => entry.position);
  const unitsOf = (item: number) => (steps ? (steps.get(item)?.length ?? 0) : 1);
  const placed = new Set<number>();
  return frames.flatMap((frame) =>
    frame.strata.map(
      ({ name, members, labelled }): { items: number[]; stratum: SampledStratum } => {
        const items = labelled.map(({ item }) => item).filter((item) => !placed.has(item));
        for (const item of items) placed.add(item);
        // The members that a filter hides are assumed to be labelled at the same rate.
        const size = (sumOf(items, unitsOf) * (frame.drawn.get(name) ?? 0)) / members.length;
        const names = frames.length > 1 || name === null ? [frame.name, name ?? []].flat() : [name];
        return { items, stratum: { name: names.join(': '), size } };
      },
    ),
  );
}

function describe({ name, strata }: LabelledFrame): DrawnSample {
  return {
    name,
    strata: strata
      .map(({ name, members, labelled }) => ({
        name,
        size: Math.round(sumOf(members, ({ weight }) => weight)),
        drawn: members.length,
        labelled: labelled.length,
      }))
      .sort((a, b) => compareNames(a.name, b.name)),
  };
}
