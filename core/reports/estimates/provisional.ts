import { effectiveCount, weightOf } from '../../stats/inclusion.ts';
import type { OfTask } from '../../stats/task-mean.ts';

/** Figures from fewer items, or fewer of one class, are a first look and no more. */
export const FEW_ITEMS = 30;
export const FEW_IN_CLASS = 10;

export function isProvisional(items: readonly OfTask[], classSizes: number[]): boolean {
  const size = items[0]?.inclusion ? effectiveCount(items.map(weightOf)) : items.length;
  return size < FEW_ITEMS - 1e-9 || classSizes.some((size) => size < FEW_IN_CLASS - 1e-9);
}
