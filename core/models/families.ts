/**
 * What a model's name says about it. These only choose good defaults: a name can be anything, so
 * `adjustments.ts` goes by what the server answers.
 */
import type { Protocol } from './endpoint.ts';

const OPENAI_REASONING = /(^|\/)(o\d|gpt-[5-9])/;
const OTHER_REASONING =
  /gemini-(2\.5|[3-9]|.*latest)|claude-(fable|[a-z]+-[5-9])|grok-[4-9]|gpt-oss|deepseek-r|qwq|qwen3(?!.*(instruct|coder))|magistral|thinking|reason/i;

/** Room for a reasoning model to think and then answer. */
export const REASONING_TOKENS = 16_384;

export function isReasoningModel(model: string): boolean {
  return OPENAI_REASONING.test(model) || OTHER_REASONING.test(model);
}

export function isOpenAiReasoningModel(model: string): boolean {
  return OPENAI_REASONING.test(model);
}

export function isClaude(model: string): boolean {
  return /claude/i.test(model);
}

export function givesLogprobs(protocol: Protocol, model: string): boolean {
  return protocol === 'openai' && !OPENAI_REASONING.test(model) && !/claude|gemini/i.test(model);
}

/** OpenAI's reasoning models refuse the older name, and Ollama ignores the newer. */
export function limitFieldOf(endpoint: string, model: string) {
  const isOpenAi = /\/\/[^/]*\bopenai\.(azure\.)?com\b/.test(endpoint);
  return isOpenAi || /^(o\d|gpt-[5-9])/.test(model) ? 'max_completion_tokens' : 'max_tokens';
}
