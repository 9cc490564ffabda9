import { clamp } from './arrays.ts';
import { type FigureWithError, withStandardError, ZERO_VARIANCE } from './figure.ts';
import type { Maybe } from './reasons.ts';
import { meanOf, type OfTask } from './task-mean.ts';

interface Predicted extends OfTask {
  /** The judge's probability, or its answer as 0 or 1. */
  prediction: number;
  /** 0 or 1; null for an item outside the labelled sample. */
  truth: number | null;
}

export interface PoweredRate extends FigureWithError {
  lambda: number;
}

/**
 * Prediction-powered inference on a simple random sample: the judge's mean on unlabelled items,
 * plus its mean error on labelled ones. PPI++ tunes `lambda`; plain PPI fixes it at 1.
 */
export function ppi(items: readonly Predicted[], fixedLambda?: number): Maybe<PoweredRate> {
  const truths = meanOf(items, ({ truth }) => truth);
  const unlabelled = meanOf(items, ({ truth, prediction }) => (truth === null ? prediction : null));
  if (truths.count < 2 || unlabelled.count < 2) return 'too_few_items';

  const lambda = fixedLambda ?? tunedLambda(items, truths.mean, truths.count / unlabelled.count);
  const errors = meanOf(items, ({ truth, prediction }) =>
    truth === null ? null : truth - lambda * prediction,
  );
  const { inflation } = meanOf(items, ({ truth, prediction }) => {
    if (truth !== null) return (truth - lambda * prediction - errors.mean) / errors.count;
    return lambda === 0 ? null : (lambda * (prediction - unlabelled.mean)) / unlabelled.count;
  });
  const variance =
    (lambda ** 2 * unlabelled.variance) / unlabelled.count + errors.variance / errors.count;
  const figure = withStandardError(lambda * unlabelled.mean + errors.mean, { variance, inflation });
  return { ...figure, lambda, interval: truths.variance === 0 ? 'one_class' : figure.interval };
}

function tunedLambda(items: readonly Predicted[], rate: number, labelledRatio: number): number {
  const covariance = meanOf(items, ({ truth, prediction }) =>
    truth === null ? null : (truth - rate) * prediction,
  ).mean;
  const { variance, count } = meanOf(items, ({ prediction }) => prediction);
  if (variance < ZERO_VARIANCE) return 0;
  return clamp(covariance / (((1 + labelledRatio) * variance * count) / (count - 1)), 0, 1);
}
