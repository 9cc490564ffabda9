import { z } from 'zod';
import type { CallerRole } from './caller.ts';

/** What a method needs of its caller and its study. `service/access/` enforces it. */
export interface Needs {
  /** The lowest role that may call it. A packet allows every method that a rater may call. */
  role: CallerRole;
  /** A packet allows it too, although a preview of one does not. */
  inPacket?: true;
  /** The study is not opened first, since the method is about a file that may be absent or damaged. */
  unopened?: true;
}

export interface Method<Schema extends z.ZodType, Options, Result> {
  params: Schema;
  needs: Needs & Options;
  /** Never set: it only carries the type. */
  result?: Result;
}

/** Declares a method. Parameters come from outside and are checked; results are ours and typed. */
export function takes<Shape extends z.ZodRawShape>(shape: Shape) {
  const params = z.object(shape);
  return {
    needs: <Options extends Omit<Needs, 'role'>>(role: CallerRole, options?: Options) => ({
      returns: <Result = null>(): Method<typeof params, Options, Result> => ({
        params,
        needs: { role, ...(options as Options) },
      }),
    }),
  };
}

export const raterNameSchema = z
  .string()
  .trim()
  .min(1)
  .max(80, 'A rater’s name can have at most 80 characters.');

/** Calls name their study's file, so a restarted service needs no state to carry on. */
export const inStudy = { study: z.string().min(1) };

/** In any method, `rater` is the name that the caller works under, and is checked against theirs. */
export const asRater = { ...inStudy, rater: raterNameSchema };
