import type { Design } from '../plan/design.ts';
import { wishSchema } from '../plan/design.ts';
import { inStudy, takes } from './define.ts';

/** How many turns of each kind a rater has in one plan. */
export interface PartSize {
  rater: string;
  ratings: number;
  practice: number;
  checks: number;
  repeats: number;
}

/** What a plan would be. */
export interface PlanOutline extends Design {
  name: string;
  /** The trajectories that it could not draw. */
  setAside: { taught: number; earlier: number };
  parts: PartSize[];
  /** How many items two raters share, at the least and the most. Null for one rater. */
  shared: { fewest: number; most: number } | null;
  warnings: string[];
}

const wish = { ...inStudy, ...wishSchema.shape };

export const planMethods = {
  'plan.create': takes(wish).returns<PlanOutline & { id: string }>(),
};
