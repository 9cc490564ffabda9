import { z } from 'zod';
import { querySchema } from '../query/query.ts';
import { type Design, planRequestSchema } from '../sampling/design.ts';
import type { Progress } from '../sampling/progress.ts';
import { asRater, inStudy, raterNameSchema, takes } from './define.ts';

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
  /** How many of the drawn trajectories are at a drawn one's task, itself included, on average. */
  attemptsPerTask: number;
  parts: PartSize[];
  /** How many items two raters share, at the least and the most. Null for one rater. */
  shared: { fewest: number; most: number } | null;
  warnings: string[];
}

export interface PlanSummary extends Design {
  id: string;
  name: string;
  parts: (Progress & { rater: string; hasLeft: boolean })[];
  /** Why it cannot be removed, if it cannot. */
  keptBecause: string | null;
}

export interface Reassigned {
  moved: { rater: string; items: number }[];
  /** How many stay with the leaver, because all who could take them have them already. */
  stranded: number;
}

/** Answers to the rubric's first question, against those that they should equal. */
export interface MatchCounts {
  same: number;
  compared: number;
  /** Not among those compared. */
  unsure: number;
}

/** In all of the rater's plans, or in a study that has none, in the queue that they label. */
export interface RaterProgress extends Progress {
  rater: string;
  hasLeft: boolean;
  isPlanned: boolean;
  /** Active time. Null if none of their labels was timed. */
  pace: { medianMs: number; totalMs: number; labels: number } | null;
  practice: MatchCounts;
  /** Null for the asker's own while they have work left: a change would tell which items these are. */
  checks: MatchCounts | null;
  /** `swayed` of them were answered again after something had been revealed. */
  repeats: (MatchCounts & { swayed: number }) | null;
}

const goldUseSchema = z.enum(['practice', 'hidden']);

export type GoldUse = z.infer<typeof goldUseSchema>;

/** `outdated` ones need a new answer to some question. Without one to the first, they have no use. */
export type GoldCounts = Record<GoldUse | 'outdated', number>;

export interface GoldView {
  id: string;
  use: GoldUse;
  /** The start of its request, or else its task. */
  title: string;
  /** To the rubric's first question, in words. Null if that has no known answer now. */
  answer: string | null;
  isOutdated: boolean;
  note: string;
}

const planRequest = { ...inStudy, ...planRequestSchema.shape };

export const planMethods = {
  /** What a sample can be stratified by. */
  'plan.fields': takes(inStudy)
    .needs('lead')
    .returns<{ id: string; name: string; isVerdict: boolean }[]>(),
  /** Writes nothing, and names no trajectory. */
  'plan.preview': takes(planRequest).needs('lead').returns<PlanOutline>(),
  'plan.create': takes(planRequest).needs('lead').returns<PlanOutline & { id: string }>(),
  'plan.list': takes(inStudy).needs('lead').returns<PlanSummary[]>(),
  'plan.remove': takes({ ...inStudy, plan: z.string() })
    .needs('lead')
    .returns(),
  /** In every plan. Without `to`, each plan's other raters share the work. */
  'plan.reassign': takes({
    ...inStudy,
    from: raterNameSchema,
    to: z.array(raterNameSchema).min(1).optional(),
  })
    .needs('lead')
    .returns<Reassigned>(),
  'plan.progress': takes({ ...inStudy, rater: raterNameSchema.optional() })
    .needs('lead')
    .returns<RaterProgress[]>(),

  /** Takes undisputed references or the rater's own labels, evenly. Outdated gold comes first. */
  'gold.add': takes({
    ...inStudy,
    rater: raterNameSchema.optional(),
    use: goldUseSchema,
    from: z.enum(['reference', 'own']),
    count: z.int().min(1).max(1000),
    /** To choose among these alone. */
    query: querySchema.prefault({}),
    /** Whether it is a query from the rater's own Library, where `tag` is their own tags. */
    isOwnQuery: z.boolean().default(false),
  })
    .needs('lead')
    .returns<{ added: number }>(),
  'gold.count': takes(inStudy).needs('lead').returns<GoldCounts>(),
  /** Only those on which the rater may see others' labels. */
  'gold.list': takes({ ...asRater, reveal: z.boolean().default(false) })
    .needs('lead')
    .returns<{
      items: GoldView[];
      withheld: number;
    }>(),
  'gold.explain': takes({ ...inStudy, item: z.string(), note: z.string() })
    .needs('lead')
    .returns(),
  /** Without `item`, all of it. Turns on it that are still to do are withdrawn. */
  'gold.remove': takes({ ...inStudy, item: z.string().optional() })
    .needs('lead')
    .returns(),
};
