import { percentileFigure, type Replicated } from '../../stats/bootstrap.ts';
import { type Proportion, toProportion } from '../../stats/classification.ts';
import type { Figure } from '../../stats/figure.ts';
import { isReason, type Maybe, REASONS, type ReasonCode } from '../../stats/reasons.ts';
import type { TaskMean } from '../../stats/task-mean.ts';
import { allowForUnseen } from '../../stats/unseen.ts';
import type { Estimate, Missing, Reason, Section, Share } from './types.ts';

export function reasonFor(code: ReasonCode): Reason {
  return { code, reason: REASONS[code] };
}

export function missing(code: ReasonCode): Missing {
  return { value: null, ...reasonFor(code) };
}

export function toSection<Content extends object>(content: Maybe<Content>): Section<Content> {
  return isReason(content) ? missing(content) : content;
}

export function toEstimate(figure: Maybe<Figure>): Estimate {
  if (isReason(figure)) return missing(figure);
  const { value, interval, method } = allowForUnseen(figure);
  if (isReason(interval)) return withoutInterval(value, interval);
  // The interval is extended to the value, since all percentiles of a biased statistic such as ECE
  // can lie to one side.
  return {
    value,
    low: Math.min(interval.low, value),
    high: Math.max(interval.high, value),
    method,
  };
}

export function withoutInterval(value: Maybe<number>, why: ReasonCode = 'not_estimated'): Estimate {
  if (isReason(value)) return missing(value);
  return { value, low: null, high: null, noInterval: reasonFor(why) };
}

export function bootstrapped(replicated: Replicated): Estimate {
  return toEstimate(percentileFigure(replicated));
}

export function toShare({ figure, count, total }: Proportion): Share {
  return { ...toEstimate(figure), count, total };
}

export function shareOf(hits: TaskMean, ifEmpty?: ReasonCode): Share {
  return toShare(toProportion(hits, ifEmpty));
}

export function missingShare(code: ReasonCode): Share {
  return { ...missing(code), count: 0, total: 0 };
}
