import { z } from 'zod';

export const LONGEST_JUDGE_NAME = 80;

/** Reports write `name@version`, so a name has no `@`. */
export const judgeNameSchema = z
  .string()
  .trim()
  .min(1)
  .max(LONGEST_JUDGE_NAME)
  .regex(/^[^@\p{Cc}]*$/u, 'A judge’s name cannot hold "@" or control characters.');

export const judgeRefSchema = z.object({ judge: judgeNameSchema, version: z.string().min(1) });

/** An imported judge can have any name, and may have no version. */
export const anyJudgeRefSchema = z.object({ judge: z.string().min(1), version: z.string() });

export type JudgeRef = z.infer<typeof judgeRefSchema>;

export function versionedName({ judge, version }: JudgeRef): string {
  return version === '' ? judge : `${judge}@${version}`;
}

/** Oldest first, taking the numbers in versions as numbers, so that 10 follows 9. */
export function byVersion(a: JudgeRef, b: JudgeRef): number {
  return a.version.localeCompare(b.version, 'en', { numeric: true });
}

/** What a definition of any kind has. */
export const commonFields = {
  /** The ids of the questions that it answers. The first is its main one. */
  questions: z.array(z.string().min(1)).min(1),
};
