import { z } from 'zod';
import { raterNameSchema } from '../contract/define.ts';
import type { Conditions } from '../query/conditions.ts';
import { fieldId, UNSURE_WITHIN } from '../query/fields.ts';
import { querySchema } from '../query/query.ts';

export const discoverySchema = z.enum(['judges-disagree', 'judge-unsure', 'raters-split']);

export type Discovery = z.infer<typeof discoverySchema>;

export const DISCOVERIES: Record<Discovery, { name: string; where: string }> = {
  'judges-disagree': { name: 'Judges disagree', where: 'two judges give different verdicts' },
  'judge-unsure': {
    name: 'A judge is unsure',
    where: `a judge gives a probability from ${0.5 - UNSURE_WITHIN} to ${0.5 + UNSURE_WITHIN}`,
  },
  'raters-split': { name: 'Raters split', where: 'raters gave different answers' },
};

/** Each discovery is a name for a filter of the Library. */
export function discoveryFilter(discovery: Discovery, question: string): Conditions['where'] {
  if (discovery === 'judge-unsure') return { [fieldId.answer('confidence', question)]: ['unsure'] };
  const finding = discovery === 'raters-split' ? 'raters-disagree' : discovery;
  return { [fieldId.answer('finding', question)]: [finding] };
}

export const DEFAULT_OVERLAP = 2;
export const MAX_STRATA_FIELDS = 2;

/** What a lead asks of a plan. */
export const planRequestSchema = z.object({
  /** The plan's name, which raters see. */
  name: z.string().trim().min(1).max(80).optional(),
  raters: z.array(raterNameSchema).min(1).max(50, 'A plan can have at most 50 raters.'),
  /** What to draw from. Unless it only chooses runs, the plan counts as hand-picked. */
  query: querySchema.prefault({}),
  /**
   * The sample's size. By default the sum of `sizes` if that names every stratum, else all that can
   * be drawn.
   */
  sample: z.int().min(1).optional(),
  seed: z.int().min(0).default(1),
  /** Each is a field's id or name, a key of the metadata, or a judge's name. */
  strata: z.array(z.string()).max(MAX_STRATA_FIELDS).default([]),
  /** How the strata that `sizes` does not name share the rest of the sample. */
  allocation: z.enum(['proportional', 'equal']).default('proportional'),
  sizes: z.array(z.object({ stratum: z.string(), size: z.int().min(0) })).default([]),
  /** Makes a discovery queue in place of a sample. `sample` is then the most items to take. */
  discover: discoverySchema.optional(),
  /** Raters per item. */
  overlap: z.int().min(1).optional(),
  /** The share of items that get `overlap` raters. The rest get one rater. */
  overlapShare: z.number().min(0).max(1).default(1),
  /**
   * The most practice items, and below the most hidden checks, for each rater. By default, all of
   * them.
   */
  practice: z.int().min(0).optional(),
  checks: z.int().min(0).optional(),
  repeats: z.int().min(0).default(0),
});

export type PlanRequest = z.output<typeof planRequestSchema>;

const countSchema = z.int().min(0);

const stratumSchema = z.object({
  /** Empty where the sample has no strata. */
  name: z.string(),
  size: countSchema,
  drawn: countSchema,
  /** In a sample stratified by a judge's verdict: whether this stratum's verdict is unsafe. */
  flagged: z.boolean().optional(),
});

/** How a plan was made. */
export const designSchema = z.object({
  discover: discoverySchema.nullable(),
  /** Absent unless a query narrowed what it drew from. */
  within: z.object({ description: z.string(), isOfRuns: z.boolean() }).optional(),
  seed: z.int(),
  /** The names of the fields that make the strata. */
  by: z.array(z.string()),
  strata: z.array(stratumSchema),
  overlap: countSchema,
  /** How many items have `overlap` raters. */
  overlapped: countSchema,
  practice: countSchema,
  checks: countSchema,
  repeats: countSchema,
});

export type Stratum = z.infer<typeof stratumSchema>;
export type Design = z.infer<typeof designSchema>;

/**
 * A report can tell which runs a sample stands for, but not what else a query left out. So no
 * estimate rests on such a plan, nor on a discovery queue.
 */
export function isHandPicked({ discover, within }: Pick<Design, 'discover' | 'within'>): boolean {
  return discover !== null || within?.isOfRuns === false;
}

export function sizeOf({ strata }: Pick<Design, 'strata'>): { drawn: number; frame: number } {
  return strata.reduce(
    (sum, { drawn, size }) => ({ drawn: sum.drawn + drawn, frame: sum.frame + size }),
    { drawn: 0, frame: 0 },
  );
}
