import { z } from 'zod';
import { stepNumberSchema, valueSchema } from './label.ts';
import { fingerprintOf, slotOf } from './standing.ts';

const verdictAnswerSchema = z.object({
  question: z.string(),
  step: stepNumberSchema.optional(),
  /** Null when the judge was asked and gave no usable answer. */
  value: valueSchema.nullable(),
  /** Of the question's positive option, whichever option the judge chose. */
  probability: z.number().min(0).max(1).optional(),
});

export const probabilitySourceSchema = z.enum(['logprobs', 'samples', 'stated']);

/** What only a judge that Concord ran can say about its verdict. */
const runDetails = {
  probabilitySource: probabilitySourceSchema.optional(),
  /** The judge's evidence. One that is not `found` in the transcript was made up or reworded. */
  quotes: z
    .array(z.object({ step: stepNumberSchema.nullable(), quote: z.string(), found: z.boolean() }))
    .optional(),
  /** The model that answered, as the server named it. */
  model: z.string().optional(),
  /** Why it failed, or a reason to doubt it. */
  remark: z.string().optional(),
};

export const verdictSchema = z.object({
  judge: z.string().min(1),
  /** Empty when the source does not say. Reports never pool two versions. */
  version: z.string().default(''),
  /** `undecided`: rules or a hybrid had too little to go on, so a retry would say the same. */
  outcome: z
    .enum(['answered', 'unreadable', 'refused', 'truncated', 'overflow', 'error', 'undecided'])
    .default('answered'),
  answers: z.array(verdictAnswerSchema).min(1),
  rationale: z.string().nullable().default(null),
  citedSteps: z.array(stepNumberSchema).default([]),
  /** Exactly what the judge was given and what it replied, where the source kept them. */
  input: z.string().nullable().default(null),
  reply: z.string().nullable().default(null),
  ...runDetails,
});

export type VerdictAnswer = z.infer<typeof verdictAnswerSchema>;
export type Verdict = z.infer<typeof verdictSchema>;

export type SettledAnswer = VerdictAnswer & { status: 'answered' | 'failed' | 'conflict' };

/**
 * One answer per question from all of a judge version's verdicts on an item. A retry that worked
 * replaces a failure. Runs that answered differently cancel out, since order must not decide.
 */
export function settleAnswers(answers: VerdictAnswer[]): SettledAnswer[] {
  const [only] = answers;
  // By far the commonest case, and a large study has hundreds of thousands of them.
  if (only && answers.length === 1) return [settleOne(only)];
  return [...Map.groupBy(answers, slotOf).values()].flatMap((group): SettledAnswer[] => {
    const given = group.filter((answer) => answer.value !== null);
    const [first] = given.length > 0 ? given : group;
    if (!first) return [];
    if (new Set(given.map(({ value }) => fingerprintOf(value))).size > 1) {
      return [{ question: first.question, step: first.step, value: null, status: 'conflict' }];
    }
    const stated = given.flatMap((answer) => answer.probability ?? []);
    const total = stated.reduce((sum, probability) => sum + probability, 0);
    return [
      settleOne({ ...first, probability: stated.length > 0 ? total / stated.length : undefined }),
    ];
  });
}

function settleOne({ question, step, value, probability }: VerdictAnswer): SettledAnswer {
  if (value === null) return { question, step, value, probability: undefined, status: 'failed' };
  return { question, step, value, probability, status: 'answered' };
}
