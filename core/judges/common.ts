import { z } from 'zod';

/** Reports write `name@version`, so a name has no `@`. */
export const judgeNameSchema = z
  .string()
  .trim()
  .min(1)
  .max(80)
  .regex(/^[^@\p{Cc}]*$/u, 'A judge’s name cannot hold "@" or control characters.');

export const judgeRefSchema = z.object({ judge: judgeNameSchema, version: z.string().min(1) });

export type JudgeRef = z.infer<typeof judgeRefSchema>;

/** What a definition of any kind has. */
export const commonFields = {
  /** The ids of the questions that it answers. The first is its main one. */
  questions: z.array(z.string().min(1)).min(1),
};
