import { addTo, at, clamp, column, total } from './arrays.ts';
import { ZERO_VARIANCE } from './figure.ts';
import type { Lead } from './many-comparisons.ts';

export interface ScoredAttempt {
  task: number;
  /** A judge's probability that the attempt is good. With no judge, any constant will do. */
  prediction: number;
  /** How many attempts this one stands for. 0 outside the labelled sample. */
  weight: number;
  /** Null if the human answer is missing, or the attempt is outside the sample. */
  isGood: boolean | null;
}

/**
 * For each case, sums over some labelled attempts: of the weight, and of its products with the
 * prediction.
 */
interface Sums {
  weights: Float64Array;
  predicted: Float64Array;
  squares: Float64Array;
}

/** One run's attempts, summed by case. An attempt counts as its share of its case. */
export interface Cases {
  /** In ascending order. */
  tasks: number[];
  attempts: number[];
  predictions: Float64Array;
  heaviest: Float64Array;
  good: Sums;
  bad: Sums;
  missing: Sums;
}

/** The attempts must be in ascending order of task. */
export function groupByCase(all: readonly ScoredAttempt[]): Cases {
  const [tasks, attempts]: [number[], number[]] = [[], []];
  for (const { task } of all) {
    if (task !== tasks.at(-1)) tasks.push(task);
    attempts[tasks.length - 1] = (attempts[tasks.length - 1] ?? 0) + 1;
  }
  const zeros = () => new Float64Array(tasks.length);
  const sums = () => ({ weights: zeros(), predicted: zeros(), squares: zeros() });
  const [predictions, heaviest, good, bad, missing] = [zeros(), zeros(), sums(), sums(), sums()];
  let place = 0;
  for (const { task, prediction, weight, isGood } of all) {
    if (task !== tasks[place]) place++;
    const share = 1 / (attempts[place] ?? 1);
    const own = isGood === null ? missing : isGood ? good : bad;
    addTo(predictions, place, share * prediction);
    addTo(own.weights, place, share * weight);
    addTo(own.predicted, place, share * weight * prediction);
    addTo(own.squares, place, share * weight * prediction ** 2);
    heaviest[place] = Math.max(at(heaviest, place), share * weight);
  }
  return { tasks, attempts, predictions, heaviest, good, bad, missing };
}

/** A run's cases, and the positions of the cases that it shares with the other run. */
export interface Side {
  cases: Cases;
  shared: number[];
}

export function sidesOf(first: Cases, second: Cases): [Side, Side] {
  const [own, theirs]: [number[], number[]] = [[], []];
  let other = 0;
  first.tasks.forEach((task, place) => {
    while ((second.tasks[other] ?? Infinity) < task) other++;
    if (second.tasks[other] !== task) return;
    own.push(place);
    theirs.push(other);
  });
  return [
    { cases: first, shared: own },
    { cases: second, shared: theirs },
  ];
}

/**
 * The first run's share of good attempts minus the second's, with every case weighing the same.
 * Each share is the judge's mean, corrected by the judge's errors on that run's own labels (PPI++).
 * Missing answers are left out, unless `favourFirst` makes them all go for or against the first
 * run.
 */
export function caseDifference(
  [first, second]: [Side, Side],
  favourFirst?: boolean,
): Lead & { shares: [number, number] } {
  const a = correctedShare(first, favourFirst);
  const b = correctedShare(second, favourFirst === undefined ? undefined : !favourFirst);
  return {
    value: a.share - b.share,
    shares: [clamp(a.share, 0, 1), clamp(b.share, 0, 1)],
    influences: a.influences.map((own, index) => own - at(b.influences, index)),
    size: Math.min(a.size, b.size),
    step: Math.max(a.step, b.step),
  };
}

function correctedShare({ cases, shared }: Side, isMissingGood: boolean | undefined) {
  const { good, bad, missing } = cases;
  const labelled = isMissingGood === undefined ? [good, bad] : [good, bad, missing];
  const counted = isMissingGood ? [good, missing] : [good];
  const byCase = (parts: Float64Array[]) => {
    const sums = new Float64Array(shared.length);
    for (const part of parts) {
      for (let index = 0; index < sums.length; index++)
        addTo(sums, index, at(part, shared[index] ?? 0));
    }
    return sums;
  };
  const sumOf = (parts: Sums[], key: keyof Sums) => byCase(parts.map((each) => each[key]));
  const [weights, goods] = [sumOf(labelled, 'weights'), sumOf(counted, 'weights')];
  const [predicted, predictions] = [sumOf(labelled, 'predicted'), byCase([cases.predictions])];
  const whole = total(weights);
  const [rate, inSample] = [total(goods) / whole, total(predicted) / whole];
  const overall = total(predictions) / shared.length;
  const spread = total(sumOf(labelled, 'squares')) / whole - inSample ** 2;
  const together = total(sumOf(counted, 'predicted')) / whole - rate * inSample;
  const lambda = spread > ZERO_VARIANCE ? clamp(together / spread, 0, 1) : 0;
  return {
    share: rate + lambda * (overall - inSample),
    influences: column(shared.length, (index) => {
      const weight = at(weights, index);
      const error =
        at(goods, index) - rate * weight - lambda * (at(predicted, index) - inSample * weight);
      return error / whole + (lambda * (at(predictions, index) - overall)) / shared.length;
    }),
    size: whole ** 2 / (total(weights.map((weight) => weight ** 2)) || 1),
    step: byCase([cases.heaviest]).reduce((most, weight) => Math.max(most, weight), 0) / whole,
  };
}
