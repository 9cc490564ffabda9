/** How far two categories count as agreeing, from 0 to 1. */
export type Weights = (first: number, second: number) => number;

export const exactMatch: Weights = (first, second) => (first === second ? 1 : 0);

/** Weights by distance on an ordinal scale with this many categories. */
export function scaleWeights(categories: number): Record<'linear' | 'quadratic', Weights> {
  const span = Math.max(1, categories - 1);
  return {
    linear: (first, second) => 1 - Math.abs(first - second) / span,
    quadratic: (first, second) => 1 - ((first - second) / span) ** 2,
  };
}
