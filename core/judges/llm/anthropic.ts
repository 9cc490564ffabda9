import { z } from 'zod';
import type { Completion } from './completion.ts';
import { messageContent, type Wire } from './wire.ts';

const count = z.int().min(0).catch(0);

const replySchema = z.object({
  model: z.string().optional().catch(undefined),
  stop_reason: z.string().nullish(),
  content: z.array(z.object({ type: z.string(), text: z.string().catch('') })),
  usage: z
    .object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    })
    .nullish(),
});

const ENDINGS = new Map<unknown, Completion['ending']>([
  ['max_tokens', 'truncated'],
  ['refusal', 'refused'],
  ['model_context_window_exceeded', 'overflow'],
]);

export const anthropic: Wire = {
  url: (endpoint) => `${endpoint.replace(/(\/v1(\/messages)?)?\/*$/, '')}/v1/messages`,

  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),

  body({ model, maxTokens, temperature, extraFields }, parts, schema) {
    const content = messageContent(parts, ({ mediaType, base64 }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mediaType, data: base64 },
    }));
    const settings = {
      model,
      max_tokens: maxTokens,
      ...(temperature !== null && { temperature }),
      ...(schema && { output_config: { format: { type: 'json_schema', schema } } }),
    };
    return { ...settings, ...extraFields, messages: [{ role: 'user', content }] };
  },

  read(body) {
    const reply = replySchema.safeParse(body).data;
    if (!reply) return null;
    const { model, content, usage } = reply;
    const cached = usage ? usage.cache_creation_input_tokens + usage.cache_read_input_tokens : 0;
    return {
      ending: ENDINGS.get(reply.stop_reason) ?? 'complete',
      text: content.flatMap(({ type, text }) => (type === 'text' ? text : [])).join(''),
      model,
      usage: usage
        ? { inputTokens: usage.input_tokens + cached, outputTokens: usage.output_tokens }
        : undefined,
    };
  },
};
