import { effectiveCount, weightOf } from '../stats/inclusion.ts';
import type { OfTask } from '../stats/task-mean.ts';

/** Figures from so few items, or so few of one class, are a first look and no more. */
export function isProvisional(items: readonly OfTask[], classSizes: number[]): boolean {
  const size = items[0]?.inclusion ? effectiveCount(items.map(weightOf)) : items.length;
  return size < 30 - 1e-9 || classSizes.some((size) => size < 10 - 1e-9);
}
