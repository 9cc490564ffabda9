import { z } from 'zod';

export interface Method<Schema extends z.ZodType, Result> {
  params: Schema;
  /** Never set: it only carries the type. */
  result?: Result;
}

/** Declares a method. Parameters come from outside and are checked; results are ours and typed. */
export function takes<Shape extends z.ZodRawShape>(shape: Shape) {
  const params = z.object(shape);
  return { returns: <Result = null>(): Method<typeof params, Result> => ({ params }) };
}

export const raterNameSchema = z
  .string()
  .trim()
  .min(1)
  .max(80, 'A rater’s name can have at most 80 characters.');

/** Calls name their study's file, so a restarted service needs no state to carry on. */
export const inStudy = { study: z.string().min(1) };

/** Calls whose answer depends on what this rater may see. */
export const asRater = { ...inStudy, rater: raterNameSchema };
