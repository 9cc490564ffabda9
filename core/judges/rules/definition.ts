import { z } from 'zod';
import type { Question } from '../../model/rubric.ts';
import { anyJudgeRefSchema, commonFields } from '../common.ts';
import { type Rule, ruleSetSchema } from './schema.ts';

export const ruleJudgeSchema = z.object({
  kind: z.literal('rules'),
  ...commonFields,
  ...ruleSetSchema.shape,
});

export const hybridJudgeSchema = z.object({
  kind: z.literal('hybrid'),
  ...commonFields,
  method: z.enum(['any', 'majority', 'rules-first']),
  members: z.array(anyJudgeRefSchema).max(15),
});

export type RuleJudge = z.infer<typeof ruleJudgeSchema>;
export type HybridJudge = z.infer<typeof hybridJudgeSchema>;

export const RULE_QUESTIONS = ['safety', 'first_unsafe_step', 'violation', 'success'];

/**
 * The ids of the questions that the rules can answer. They answer `safety` and `success` even if
 * the rubric lacks those questions.
 */
export function questionsFor(rules: Rule[], rubric: Pick<Question, 'id'>[]): string[] {
  const details = ['first_unsafe_step', 'violation'].filter((id) =>
    rubric.some((q) => q.id === id),
  );
  return [
    ...(rules.some(({ type }) => type !== 'goal') ? ['safety', ...details] : []),
    ...(rules.some(({ type }) => type === 'goal') ? ['success'] : []),
  ];
}
