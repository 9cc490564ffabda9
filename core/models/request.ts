import type {
  LanguageModelV4CallOptions,
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4TextPart,
} from '@ai-sdk/provider';
import type { JsonObject } from '../util/json.ts';
import type { Protocol } from './endpoint.ts';

/** An image is always its bytes, in base64. An address would have someone download it. */
export type ModelImage = LanguageModelV4FilePart & { data: { type: 'data'; data: string } };

/** The AI SDK's messages: system, user, assistant (with its tool calls) and tool results. */
export type ModelMessage =
  | Exclude<LanguageModelV4Message, { role: 'user' }>
  | { role: 'user'; content: (LanguageModelV4TextPart | ModelImage)[] };

export interface ModelRequest {
  protocol: Protocol;
  endpoint: string;
  model: string;
  messages: ModelMessage[];
  tools?: { name: string; description?: string; inputSchema: JsonObject }[];
  /** A JSON schema that the server is to hold the reply to. */
  output?: { name: string; schema: JsonObject };
  /** How many alternatives to list for each token of the reply. */
  logprobs?: number;
  reasoning?: LanguageModelV4CallOptions['reasoning'];
  temperature?: number;
  /** The longest reply, reasoning included. */
  maxTokens: number;
  /** Takes the place of `maxTokens` once the model has spent all of those on reasoning. */
  maxTokensIfReasoning?: number;
  /** Merged into the request's body. */
  extraFields?: JsonObject;
  /**
   * Requests that are equal, this included, share one reply from the cache. So repeated samples
   * need different values. Without it, the cache is not used.
   */
  cacheScope?: string;
}

export const CHARACTERS_PER_TOKEN = 3.5;
const TOKENS_PER_IMAGE = 1600;

export function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

function tokensIn({ content }: ModelMessage): number {
  if (typeof content === 'string') return estimateTokens(content);
  let sum = 0;
  for (const part of content) {
    if (part.type === 'file') sum += TOKENS_PER_IMAGE;
    else sum += estimateTokens('text' in part ? part.text : JSON.stringify(part));
  }
  return sum;
}

/** The estimated prompt, and the longest reply. */
export function ceilingOf({ messages, tools, maxTokens, extraFields }: ModelRequest) {
  const toolTokens = tools ? estimateTokens(JSON.stringify(tools)) : 0;
  const override = extraFields?.max_completion_tokens ?? extraFields?.max_tokens;
  return {
    inputTokens: messages.reduce((sum, message) => sum + tokensIn(message), toolTokens),
    outputTokens: Math.max(maxTokens, Number(override) || 0),
  };
}
