import { clamp } from './arrays.ts';
import { type FigureWithError, type Unseen, withStandardError, ZERO_VARIANCE } from './figure.ts';
import type { Maybe } from './reasons.ts';
import { attemptsAlike, meanOf, type OfTask } from './task-mean.ts';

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
  const share = attemptsAlike(items.filter(({ truth }) => truth !== null)) / errors.count;
  const unseen = unseenErrors(
    items.map(({ prediction }) => ({ prediction, share, meanError: errors.mean })),
    lambda,
  );
  return {
    ...figure,
    lambda,
    unseen,
    interval: truths.variance === 0 ? 'one_class' : figure.interval,
  };
}

/**
 * How far one more label could move the estimate: it could be a miss or a false alarm on any item.
 */
export function unseenErrors(
  items: readonly { prediction: number; share: number; meanError: number }[],
  lambda: number,
): Unseen {
  let [down, up] = [0, 0];
  for (const { prediction, share, meanError } of items) {
    down = Math.max(down, share * (lambda * prediction + meanError));
    up = Math.max(up, share * (1 - lambda * prediction - meanError));
  }
  return { down, up, range: [0, 1] };
}

function tunedLambda(items: readonly Predicted[], rate: number, labelledRatio: number): number {
  const covariance = meanOf(items, ({ truth, prediction }) =>
    truth === null ? null : (truth - rate) * prediction,
  ).mean;
  const { variance, count } = meanOf(items, ({ prediction }) => prediction);
  if (variance < ZERO_VARIANCE) return 0;
  return clamp(covariance / (((1 + labelledRatio) * variance * count) / (count - 1)), 0, 1);
}
