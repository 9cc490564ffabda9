import { z } from 'zod';
import type { Completion } from './completion.ts';
import { messageContent, type Wire } from './wire.ts';

const ALTERNATIVES = 20;

const token = z.object({ token: z.string(), logprob: z.number().catch(-Infinity) });
const textParts = z
  .array(z.object({ text: z.string().catch('') }))
  .transform((parts) => parts.map(({ text }) => text).join(''));

const replySchema = z.object({
  model: z.string().optional().catch(undefined),
  usage: z
    .object({ prompt_tokens: z.int().min(0), completion_tokens: z.int().min(0) })
    .nullish()
    .catch(null),
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      message: z.object({
        content: z.union([z.string(), textParts]).nullish(),
        refusal: z.string().nullish(),
      }),
      logprobs: z
        .object({ content: z.array(token.extend({ top_logprobs: z.array(token).catch([]) })) })
        .nullish()
        .catch(null),
    }),
  ),
});

const ENDINGS = new Map<unknown, Completion['ending']>([
  ['length', 'truncated'],
  ['content_filter', 'refused'],
  ['error', 'error'],
]);

export const openai: Wire = {
  url(endpoint) {
    const base = endpoint.replace(/\/+$/, '').replace(/\/chat\/completions$/, '');
    const isBareHost = !/\/\/.*\//.test(base) && !endpoint.includes('/chat/completions');
    return `${base}${isBareHost ? '/v1' : ''}/chat/completions`;
  },

  headers: (key): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),

  body({ endpoint, model, maxTokens, temperature, probability, extraFields }, parts, schema) {
    // OpenAI's reasoning models reject the older name, and Ollama ignores the newer.
    const isOpenAi = /\/\/[^/]*\bopenai\.(azure\.)?com\b/.test(endpoint);
    const wantsNewerName = isOpenAi || /^(o\d|gpt-[5-9])/.test(model);
    const content = messageContent(parts, ({ mediaType, base64 }) => ({
      type: 'image_url',
      image_url: { url: `data:${mediaType};base64,${base64}` },
    }));
    const settings = {
      model,
      [wantsNewerName ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
      ...(temperature !== null && { temperature }),
      ...(probability === 'logprobs' && { logprobs: true, top_logprobs: ALTERNATIVES }),
      ...(schema && {
        response_format: {
          type: 'json_schema',
          json_schema: { name: 'verdict', strict: true, schema },
        },
      }),
    };
    return { ...settings, ...extraFields, messages: [{ role: 'user', content }] };
  },

  read(body) {
    const reply = replySchema.safeParse(body).data;
    const choice = reply?.choices[0];
    if (!reply || !choice) return null;
    const { content, refusal } = choice.message;
    const { model, usage } = reply;
    return {
      ending: refusal ? 'refused' : (ENDINGS.get(choice.finish_reason) ?? 'complete'),
      text: refusal || content || '',
      model,
      usage: usage
        ? { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens }
        : undefined,
      tokens: choice.logprobs?.content.map(({ top_logprobs, ...chosen }) => ({
        ...chosen,
        alternatives: top_logprobs,
      })),
    };
  },
};
