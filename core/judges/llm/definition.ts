import { z } from 'zod';
import { probabilitySourceSchema } from '../../model/verdict.ts';
import { jsonSchema } from '../../util/json.ts';
import { commonFields } from '../common.ts';

export const protocolSchema = z.enum(['openai', 'anthropic']);

/** The address is saved in the study, so it may have none of the parts that can hold a key. */
export const endpointUrlSchema = z
  .string()
  .trim()
  .regex(
    /^https?:\/\/[^\s/?#@\\]+(\/[^\s?#\\]*)?$/i,
    'An endpoint is an http or https address with no user name, password or query.',
  );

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
  maxTokens: z.int().min(1).max(200_000).default(4096),
  /** Null leaves it out, since reasoning models reject it. */
  temperature: z.number().min(0).max(2).nullable().default(null),
  /** The model's context window, if known. A longer prompt fails rather than be cut. */
  contextTokens: z.int().min(1).nullable().default(null),
  /** More fields for the request, such as `reasoning_effort` or OpenRouter's `provider`. */
  extraFields: z.record(z.string(), jsonSchema).default({}),
  prompt: z.string(),
});

export type Protocol = z.infer<typeof protocolSchema>;
export type LlmJudge = z.infer<typeof llmJudgeSchema>;

export function callsPerTrajectory({ probability, samples }: LlmJudge): number {
  return probability === 'samples' ? samples : 1;
}

/** Token probabilities where the model gives them, and otherwise its own word. */
export function usualProbability(protocol: Protocol, model: string): LlmJudge['probability'] {
  const reasons = /(^|\/)(o\d|gpt-[5-9])/.test(model);
  return protocol === 'openai' && !reasons ? 'logprobs' : 'stated';
}
