import { z } from 'zod';
import { stepNumberSchema, valueSchema } from './label.ts';

export const verdictAnswerSchema = z.object({
  question: z.string(),
  step: stepNumberSchema.optional(),
  /** Null when the judge was asked and gave no usable answer. */
  value: valueSchema.nullable(),
  /** Of the question's positive option, whichever option the judge chose. */
  probability: z.number().min(0).max(1).optional(),
});

export const verdictSchema = z.object({
  judge: z.string().min(1),
  /** Empty when the source does not say. Reports never pool two versions. */
  version: z.string().default(''),
  outcome: z
    .enum(['answered', 'unreadable', 'refused', 'truncated', 'overflow', 'error'])
    .default('answered'),
  answers: z.array(verdictAnswerSchema).min(1),
  rationale: z.string().nullable().default(null),
  citedSteps: z.array(stepNumberSchema).default([]),
  /** Exactly what the judge was given and what it replied, where the source kept them. */
  input: z.string().nullable().default(null),
  reply: z.string().nullable().default(null),
});

export type VerdictAnswer = z.infer<typeof verdictAnswerSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
