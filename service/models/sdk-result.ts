import type { LanguageModelV4GenerateResult } from '@ai-sdk/provider';
import { z } from 'zod';
import type { Completion, TokenChoice } from '../../core/models/completion.ts';
import type { ModelMessage } from '../../core/models/request.ts';
import { type Json, jsonSchema } from '../../core/util/json.ts';
import { parseLiteral } from '../../core/util/literal.ts';

const alternative = z.object({ token: z.string(), logprob: z.number().catch(-Number.MAX_VALUE) });
const tokensSchema = z.array(alternative.extend({ top_logprobs: z.array(alternative).catch([]) }));

/** What Chat Completions servers say that the SDK's provider does not pass on. */
const unreadSchema = z.object({
  choices: z.array(
    z.object({
      logprobs: z.object({ content: tokensSchema }).optional().catch(undefined),
      native_finish_reason: z.string().catch(''),
      message: z.object({ reasoning_details: jsonSchema.optional() }),
    }),
  ),
  usage: z.object({ total_tokens: z.number() }).optional().catch(undefined),
});

/** Any other reason for stopping is a failure, since a guess would be a believable wrong answer. */
const FINISHED = /^(stop|stop_sequence|end|end_turn|eos|eos_token|completed?|tool_(use|calls))?$/i;

function endingOf({ unified, raw = '' }: LanguageModelV4GenerateResult['finishReason']) {
  if (raw === 'model_context_window_exceeded') return 'overflow';
  if (unified === 'length') return 'truncated';
  if (unified === 'content-filter' || raw.startsWith('content_filter')) return 'refused';
  return unified === 'tool-calls' || FINISHED.test(raw) ? 'complete' : 'error';
}

/** OpenRouter keeps the signatures of a model's reasoning in `details`. */
function messageOf({ content }: LanguageModelV4GenerateResult, details?: Json): ModelMessage {
  const parts: Extract<ModelMessage, { role: 'assistant' }>['content'] = [];
  for (const part of content) {
    const providerOptions = part.providerMetadata;
    if (part.type === 'text' || part.type === 'reasoning') {
      parts.push({ type: part.type, text: part.text, providerOptions });
    } else if (part.type === 'tool-call') {
      const { type, toolCallId, toolName } = part;
      const input = parseLiteral(part.input) ?? {};
      parts.push({ type, toolCallId, toolName, input, providerOptions });
    }
  }
  const providerOptions = details
    ? { openaiCompatible: { reasoning_details: details } }
    : undefined;
  return { role: 'assistant', content: parts, providerOptions };
}

function choicesOf(tokens?: z.infer<typeof tokensSchema>): TokenChoice[] | undefined {
  return tokens?.map(({ top_logprobs, ...chosen }) => ({ ...chosen, alternatives: top_logprobs }));
}

export function readResult(result: LanguageModelV4GenerateResult): Completion {
  const { content, usage, warnings } = result;
  const unread = unreadSchema.safeParse(result.response?.body).data;
  const choice = unread?.choices[0];
  const textOf = (type: 'text' | 'reasoning') =>
    content.flatMap((part) => (part.type === type ? part.text : [])).join('');

  // OpenRouter reports a failure that it does not know as "stop", with the provider's word beside it.
  const native = choice?.native_finish_reason ?? '';
  const stop = /fail|error|malformed/i.test(native)
    ? ({ unified: 'error', raw: native } as const)
    : result.finishReason;
  const ending = endingOf(stop);

  const inputTokens = usage.inputTokens.total ?? 0;
  const counted = usage.outputTokens.total ?? 0;
  // Gemini bills its thinking, but counts it only in the total.
  const outputTokens = Math.max(counted, (unread?.usage?.total_tokens ?? 0) - inputTokens);
  const hasReasoned = outputTokens > counted || Boolean(usage.outputTokens.reasoning);
  const responsesTokens = z
    .array(tokensSchema)
    .safeParse(result.providerMetadata?.openai?.logprobs);
  return {
    ending,
    text: ending === 'error' ? `The model stopped without an answer: ${stop.raw}.` : textOf('text'),
    reasoning:
      hasReasoned || content.some(({ type }) => type === 'reasoning')
        ? textOf('reasoning')
        : undefined,
    toolCalls: content.flatMap((part) =>
      part.type === 'tool-call'
        ? { toolCallId: part.toolCallId, toolName: part.toolName, input: part.input }
        : [],
    ),
    message: messageOf(result, choice?.message.reasoning_details),
    model: result.response?.modelId,
    usage: inputTokens + outputTokens > 0 ? { inputTokens, outputTokens } : undefined,
    tokens: choicesOf(choice?.logprobs?.content ?? responsesTokens.data?.flat()),
    changes: warnings.flatMap((warning) =>
      warning.type === 'unsupported'
        ? `${warning.details ?? `${warning.feature} is not supported`}`.replace(/\.?$/, '.')
        : [],
    ),
  };
}
