export type SetDistance = (first: ReadonlySet<number>, second: ReadonlySet<number>) => number;

function overlap(first: ReadonlySet<number>, second: ReadonlySet<number>): number {
  let shared = 0;
  for (const member of first) if (second.has(member)) shared++;
  return shared;
}

/** Two empty sets agree. */
export const jaccardDistance: SetDistance = (first, second) => {
  const shared = overlap(first, second);
  const union = first.size + second.size - shared;
  return union === 0 ? 0 : 1 - shared / union;
};

/**
 * Passonneau's MASI: Jaccard, discounted by a third for a subset and by two thirds for a partial
 * overlap.
 */
export const masiDistance: SetDistance = (first, second) => {
  const shared = overlap(first, second);
  const union = first.size + second.size - shared;
  if (shared === union) return 0;
  const nested = shared === Math.min(first.size, second.size);
  return 1 - (shared / union) * (nested ? 2 / 3 : 1 / 3);
};
