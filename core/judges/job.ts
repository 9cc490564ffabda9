import { z } from 'zod';
import { counted } from '../util/plural.ts';
import type { JudgeRef } from './common.ts';
import type { Usage } from './llm/completion.ts';

/** Which trajectories a job covers. */
export const scopeSchema = z.object({
  part: z.enum(['all', 'labelled', 'development', 'test']).default('all'),
  /** The first so many, in an order that looks random and is the same every time. */
  limit: z.int().min(1).nullable().default(null),
  /** Whether a trajectory on which this version has only failed is judged again. */
  retryFailed: z.boolean().default(false),
});

export const limitsSchema = z
  .object({
    concurrency: z.int().min(1).max(256).default(4),
    perMinute: z.number().positive().nullable().default(null),
    /** Node abandons a request after five minutes, whatever is asked. */
    timeoutSeconds: z.number().positive().max(300).default(180),
    retries: z.int().min(0).max(20).default(4),
    /** In dollars for a million tokens. */
    inputPrice: z.number().min(0).default(0),
    outputPrice: z.number().min(0).default(0),
    /** In dollars, for the whole job. */
    budget: z.number().positive().nullable().default(null),
  })
  .refine(
    ({ budget, inputPrice, outputPrice }) => budget === null || inputPrice + outputPrice > 0,
    'A budget needs the price of input or output tokens.',
  );

export type Scope = z.infer<typeof scopeSchema>;
export type Limits = z.infer<typeof limitsSchema>;

export interface JobStatus extends JudgeRef, Usage {
  key: number;
  state: 'running' | 'paused' | 'finished';
  /** Why it paused, or while it runs, what it is waiting for. */
  reason: string | null;
  limits: Limits;
  /** How many it set out to judge, and how many already had a verdict. */
  total: number;
  skipped: number;
  judged: number;
  failed: number;
}

export function costOf({ inputTokens, outputTokens }: Usage, limits: Limits): number {
  return (inputTokens * limits.inputPrice + outputTokens * limits.outputPrice) / 1e6;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

export function describeSpending(job: JobStatus): string {
  const cost = costOf(job, job.limits);
  const tokens = `${counted(job.inputTokens, 'token')} in, ${job.outputTokens.toLocaleString('en')} out`;
  return cost > 0 ? `${tokens}, ${dollars(cost)}` : tokens;
}

/** The verdicts of one outcome that carry a remark. */
export interface RemarkCount {
  outcome: string;
  count: number;
  remark: string;
  /** How many of them carry this very remark. */
  alike: number;
}

export function describeRemark({ count, remark, alike }: RemarkCount): string {
  return alike === count ? remark : `For ${alike.toLocaleString('en')} of them: ${remark}`;
}
