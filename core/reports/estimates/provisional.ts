import { effectiveCount, weightOf } from '../../stats/inclusion.ts';
import type { OfTask } from '../../stats/task-mean.ts';

/** A figure from fewer items than this, or from fewer in one class, is marked provisional. */
export const FEW_ITEMS = 30;
export const FEW_IN_CLASS = 10;

export function isProvisional(items: readonly OfTask[], classSizes: number[]): boolean {
  const size = items[0]?.inclusion ? effectiveCount(items.map(weightOf)) : items.length;
  return size < FEW_ITEMS - 1e-9 || classSizes.some((size) => size < FEW_IN_CLASS - 1e-9);
}
