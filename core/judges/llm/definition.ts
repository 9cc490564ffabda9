import { z } from 'zod';
import { probabilitySourceSchema } from '../../model/verdict.ts';
import { endpointUrlSchema, protocolSchema } from '../../models/endpoint.ts';
import { givesLogprobs, isReasoningModel, REASONING_TOKENS } from '../../models/families.ts';
import { jsonSchema } from '../../util/json.ts';
import { commonFields } from '../common.ts';

const USUAL_TOKENS = 4096;
/** For a model that was trained to answer in a few lines. */
export const SHORT_REPLY_TOKENS = 512;

export const llmJudgeSchema = z.object({
  kind: z.literal('llm'),
  ...commonFields,
  protocol: protocolSchema.default('openai'),
  /** These two may be empty until the judge is run. */
  endpoint: z.union([z.literal(''), endpointUrlSchema]).default(''),
  model: z.string().trim().default(''),
  replyFormat: z.enum(['json', 'answer-line']).default('json'),
  /** Whether to have the server hold a JSON reply to its schema. */
  enforceSchema: z.boolean().default(true),
  probability: probabilitySourceSchema.nullable().default(null),
  /** How many replies vote, where the probability comes from samples. */
  samples: z.int().min(2).max(25).default(5),
  /** How many labelled development trajectories fill `{{examples}}`. */
  examples: z.int().min(0).max(16).default(0),
  /** At most this many of a trajectory's screenshots are sent: the last ones. */
  screenshots: z.int().min(0).max(50).default(0),
  maxTokens: z.int().min(1).max(200_000).default(USUAL_TOKENS),
  /**
   * True while `maxTokens` is a template's, which may be raised for a model that reasons. False once
   * someone has chosen it. Versions that were saved before format 4 do not say.
   */
  hasDefaultLimit: z.boolean().optional(),
  /** Null leaves it to the server. */
  temperature: z.number().min(0).max(2).nullable().default(null),
  /** The model's context window, if known. A longer prompt fails rather than be cut. */
  contextTokens: z.int().min(1).nullable().default(null),
  /** More fields for the request, such as `reasoning_effort` or OpenRouter's `provider`. */
  extraFields: z.record(z.string(), jsonSchema).default({}),
  prompt: z.string(),
});

export type LlmJudge = z.infer<typeof llmJudgeSchema>;

export function callsPerTrajectory({ probability, samples }: LlmJudge): number {
  return probability === 'samples' ? samples : 1;
}

type ModelChoice = Pick<LlmJudge, 'protocol' | 'model'>;

function usualProbability({ protocol, model }: ModelChoice): LlmJudge['probability'] {
  return givesLogprobs(protocol, model) ? 'logprobs' : 'stated';
}

/** The judge on another model. Settings that are still at their defaults change to suit it. */
export function withModel(judge: LlmJudge, choice: ModelChoice): LlmJudge {
  const next = { ...judge, protocol: choice.protocol, model: choice.model };
  const isImpossible = judge.probability === 'logprobs' && choice.protocol === 'anthropic';
  if (isImpossible || judge.probability === usualProbability(judge)) {
    next.probability = usualProbability(choice);
  }
  const reasons = isReasoningModel(choice.model);
  if (reasons === isReasoningModel(judge.model)) return next;
  if (judge.hasDefaultLimit ?? [USUAL_TOKENS, SHORT_REPLY_TOKENS].includes(judge.maxTokens)) {
    next.maxTokens = reasons ? REASONING_TOKENS : USUAL_TOKENS;
    next.hasDefaultLimit = true;
  }
  // At temperature 0, a reasoning model refuses the request or thinks in circles.
  if (reasons && judge.temperature === 0) next.temperature = null;
  return next;
}
