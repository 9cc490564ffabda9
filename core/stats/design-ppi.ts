import { at, clamp, sumOf } from './arrays.ts';
import { withStandardError, ZERO_VARIANCE } from './figure.ts';
import { type PoweredRate, unseenErrors } from './ppi.ts';
import type { Maybe } from './reasons.ts';
import { attemptsAlike, meanOf, type OfTask } from './task-mean.ts';

export interface Sampled extends OfTask {
  truth: number;
  prediction: number;
  /** The inverse of the item's probability of being labelled. */
  weight: number;
  stratum: string | null;
}

/**
 * PPI++ for a weighted or stratified sample of a pool that the judge scored in full, with the
 * stratified survey variance. A `fixedLambda` of 0 gives the human-only estimate.
 */
export function designPpi(
  sample: readonly Sampled[],
  poolMean: number,
  fixedLambda?: number,
): Maybe<PoweredRate> {
  if (sample.length === 0) return 'no_data';
  if (sample.some(({ weight }) => !(weight > 0))) return 'invalid_input';
  const strata = [...Map.groupBy(sample.keys(), (index) => sample[index]?.stratum).values()];
  const thin = strata.some((members) => members.length < 2);
  if (thin && fixedLambda === undefined) return 'too_few_items';

  const truths = linearise(sample, strata, ({ truth }) => truth);
  const predictions = linearise(sample, strata, ({ prediction }) => prediction);
  const covariance = (first: Float64Array, second: Float64Array) =>
    sumOf(strata, (members) => {
      const products = sumOf(members, (index) => at(first, index) * at(second, index));
      return (products * members.length) / (members.length - 1);
    });
  const tunedLambda = () => {
    const spread = covariance(predictions.influences, predictions.influences);
    if (spread < ZERO_VARIANCE) return 0;
    return clamp(covariance(truths.influences, predictions.influences) / spread, 0, 1);
  };
  const lambda = fixedLambda ?? tunedLambda();
  const errors = truths.influences.map(
    (each, index) => each - lambda * at(predictions.influences, index),
  );
  const figure = withStandardError(truths.mean + lambda * (poolMean - predictions.mean), {
    variance: thin ? 'too_few_items' : covariance(errors, errors),
    inflation: meanOf(sample, (_, index) => at(errors, index)).inflation,
  });
  const scale = attemptsAlike(sample) / sumOf(sample, ({ weight }) => weight);
  const places = strata.flatMap((indices) => {
    const members = indices.flatMap((index) => sample[index] ?? []);
    const meanError = meanOf(members, (each) => each.truth - lambda * each.prediction).mean;
    return members.map(({ prediction, weight }) => ({
      prediction,
      share: weight * scale,
      meanError,
    }));
  });
  return { ...figure, lambda, unseen: unseenErrors(places, lambda) };
}

/** A weighted mean, and each item's influence on it, centred within its stratum. */
function linearise(sample: readonly Sampled[], strata: number[][], of: (item: Sampled) => number) {
  const total = sumOf(sample, ({ weight }) => weight);
  const mean = sumOf(sample, (item) => item.weight * of(item)) / total;
  const influences = Float64Array.from(sample, (item) => (item.weight * (of(item) - mean)) / total);
  for (const members of strata) {
    const centre = sumOf(members, (index) => at(influences, index)) / members.length;
    for (const index of members) influences[index] = at(influences, index) - centre;
  }
  return { mean, influences };
}
