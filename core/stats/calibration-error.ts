import { addTo, at, firstAtLeast } from './arrays.ts';
import { percentileFigure, resample } from './bootstrap.ts';
import type { Draws } from './draws.ts';
import type { Figure } from './figure.ts';
import { totalWeightOf, weightOf } from './inclusion.ts';
import { isReason, type Maybe } from './reasons.ts';
import type { Ranked, Scores } from './scores.ts';
import { TaskMean } from './task-mean.ts';
import { unseenWeight } from './unseen.ts';

export interface Bin {
  lower: number;
  upper: number;
  meanProbability: number;
  /** Whether each item in the bin is positive. */
  outcomes: TaskMean;
}

/** Bins are given by their upper edges. Dividing here keeps 0.3 in the bin that ends at 0.3. */
export function equalWidthEdges(bins: number): Float64Array {
  return Float64Array.from({ length: bins }, (_, index) => (index + 1) / bins);
}

/**
 * Edges of bins with nearly equal numbers of items, larger bins first. Ties are never split, so
 * there may be fewer bins.
 */
export function equalMassEdges({ items, levels, counts }: Ranked, bins: number): Float64Array {
  const groups = Math.min(bins, items.length);
  const endOf = (group: number) =>
    group * Math.floor(items.length / groups) + Math.min(group, items.length % groups);
  const edges: number[] = [];
  let [seen, group] = [0, 1];
  for (let level = 0; level < levels.probabilities.length; level++) {
    seen += at(counts.positives, level) + at(counts.negatives, level);
    if (seen >= endOf(group)) edges.push(at(levels.probabilities, level));
    while (group <= groups && seen >= endOf(group)) group++;
  }
  return Float64Array.from(edges);
}

/** Empty bins are left out. Only the first bin includes its lower edge, which is 0. */
export function binScores(scores: Scores, edges: Float64Array): Bin[] {
  const outcomes = Array.from(edges, () => new TaskMean());
  const probabilities = new Float64Array(edges.length);
  scores.items.forEach((item, index) => {
    const probability = at(scores.probabilities, index);
    const bin = firstAtLeast(edges, probability);
    outcomes[bin]?.add(item.task, at(scores.outcomes, index), item.inclusion);
    addTo(probabilities, bin, weightOf(item) * probability);
  });
  return outcomes
    .map((own, bin) => ({
      lower: bin === 0 ? 0 : at(edges, bin - 1),
      upper: at(edges, bin),
      meanProbability: at(probabilities, bin) / own.weight,
      outcomes: own,
    }))
    .filter((bin) => bin.outcomes.count > 0);
}

/**
 * The gap between mean probability and positive rate in each bin, weighted by the bin's items.
 * Noise can only raise this gap, so the interval extends down by as much as noise could add.
 */
export function expectedCalibrationError(
  { items, outcomes, probabilities, weights }: Scores,
  edges: Float64Array,
  draws: Draws,
): Maybe<Figure> {
  const count = edges.length;
  const seen = new Float64Array(count + 1);
  const add = (_: unknown, sums: Float64Array, index: number) => {
    const probability = at(probabilities, index);
    const [bin, weight] = [firstAtLeast(edges, probability), at(weights, index)];
    for (const each of [sums, seen]) {
      addTo(each, bin, weight * (at(outcomes, index) - probability));
      addTo(each, count, weight);
    }
  };
  const replicate = resample(items, { width: count + 1, add }, draws);
  const gapsFrom = (centre: (bin: number) => number) =>
    percentileFigure(
      replicate((sums) => {
        let gaps = 0;
        for (let bin = 0; bin < count; bin++) {
          gaps += Math.abs(at(sums, bin) / at(sums, count) - centre(bin));
        }
        return at(sums, count) === 0 ? 'no_data' : gaps;
      }),
    );
  const figure = gapsFrom(() => 0);
  const noise = gapsFrom((bin) => at(seen, bin) / at(seen, count));
  if (isReason(figure) || isReason(noise)) return figure;
  const step = unseenWeight(items) / totalWeightOf(items);
  const unseen = { down: step, up: step, range: [0, 1] as const };
  if (isReason(figure.interval) || isReason(noise.interval)) return { ...figure, unseen };
  const low = Math.max(0, figure.value - noise.interval.high);
  return { ...figure, unseen, interval: { low, high: figure.interval.high } };
}
