import type { IntervalMethod } from '../../stats/figure.ts';
import type { ReasonCode } from '../../stats/reasons.ts';

export interface Reason {
  /** Stable, for scripts. */
  code: ReasonCode;
  /** A plain sentence, for people. */
  reason: string;
}

/** A figure or a whole section that is undefined. */
export interface Missing extends Reason {
  value: null;
}

/** What a figure could be if the answers that are missing had all gone one way, or all the other. */
export interface MissingBounds {
  least: number;
  most: number;
  /**
   * This field and the next are the 95% interval that holds however the missing answers went.
   * Absent if the figure has no interval.
   */
  low?: number;
  high?: number;
}

/**
 * A value with its 95% interval, which never has zero width. If answers are missing, the value is
 * of the answers that were given, and the interval allows for the rest. In agreement, and for a
 * judge's failures in its own accuracy, only `bounds` allows for them.
 */
export interface Bounded {
  value: number;
  low: number;
  high: number;
  method: IntervalMethod;
  bounds?: MissingBounds;
}

export interface Unbounded {
  value: number;
  low: null;
  high: null;
  noInterval: Reason;
  bounds?: MissingBounds;
}

/** Shares run from 0 to 1. Narrow with `value === null`, then with `low === null`. */
export type Estimate = Bounded | Unbounded | Missing;

/**
 * An estimate from `count` out of `total` real items. A weighted estimate is not their quotient.
 */
export type Share = Estimate & { count: number; total: number };

/** A part of the report that can be undefined as a whole. Narrow with `isMissing`. */
export type Section<Content> = Content | Missing;

export function isMissing<Content extends object>(section: Section<Content>): section is Missing {
  return 'reason' in section;
}

/** Something counted, and the number of trajectories that selecting it opens. */
export interface Count {
  count: number;
  trajectories: number;
}
