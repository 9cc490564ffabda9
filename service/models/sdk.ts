/**
 * The AI SDK's providers write each request and read each reply. They are given neither an address
 * nor a key, and their `fetch` is ours, so they can reach nothing by themselves.
 */
import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
} from '@ai-sdk/provider';
import { type AdjustedRequest, type Adjustment, adjust } from '../../core/models/adjustments.ts';
import type { Completion } from '../../core/models/completion.ts';
import { apiOf, type ModelApi, urlOf } from '../../core/models/endpoint.ts';
import { type CallFailure, errorIn, readFailure } from '../../core/models/failure.ts';
import type { ModelRequest } from '../../core/models/request.ts';
import { messageOf } from '../../core/util/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../core/util/json.ts';
import { memoize } from '../../core/util/memoize.ts';
import type { HttpRequest, HttpResponse } from './http.ts';
import { readResult } from './sdk-result.ts';

/** A provider's model is slow to make, so calls share it. Each finds its own `fetch` by its signal. */
const fetchOfCall = new WeakMap<AbortSignal, (init: RequestInit) => Promise<Response>>();

const SETTINGS = {
  // Without these two, a provider would take its maker's host and the environment's key.
  baseURL: 'http://unused.invalid',
  apiKey: 'unused',
  async fetch(_: unknown, init: RequestInit = {}): Promise<Response> {
    const own = init.signal && fetchOfCall.get(init.signal);
    if (!own) throw new Error('The provider made a request of its own.');
    return own(init);
  },
};

const MODELS: Record<ModelApi, (model: string) => Promise<LanguageModelV4>> = {
  chat: memoize(async (model) => {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    const settings = { ...SETTINGS, name: 'chat', supportsStructuredOutputs: true };
    return createOpenAICompatible(settings).chatModel(model);
  }),
  responses: memoize(async (model) =>
    (await import('@ai-sdk/openai')).createOpenAI(SETTINGS).responses(model),
  ),
  messages: memoize(async (model) =>
    (await import('@ai-sdk/anthropic')).createAnthropic(SETTINGS).messages(model),
  ),
};

async function callOptions(request: AdjustedRequest): Promise<LanguageModelV4CallOptions> {
  const { messages, tools, output, logprobs, limitField, maxTokens } = request;
  const api = apiOf(request);
  // Anthropic's provider takes the bounds out by itself.
  const schema =
    output && !request.keepsBounds && api !== 'messages'
      ? (await import('@ai-sdk/anthropic/internal')).sanitizeJsonSchema(output.schema)
      : output?.schema;
  return {
    prompt: messages,
    tools: tools?.map((tool) => ({ type: 'function', ...tool })),
    responseFormat: output && { type: 'json', name: output.name, schema },
    temperature: request.temperature,
    reasoning: request.reasoning,
    maxOutputTokens: api === 'chat' ? undefined : maxTokens,
    providerOptions: {
      chat: {
        ...(limitField && { [limitField]: maxTokens }),
        ...(logprobs !== undefined && { logprobs: true, top_logprobs: logprobs }),
      },
      // The Responses API would otherwise keep each transcript.
      openai: { store: false, logprobs },
      anthropic: { structuredOutputMode: 'outputFormat' },
    },
  };
}

/** Objects are merged field by field, unless they are of different `type`s. */
function merged(base: JsonObject, extra: JsonObject): JsonObject {
  const fields = Object.entries(extra).map(([name, value]) => {
    const old = base[name];
    const isAlike =
      isJsonObject(old) && isJsonObject(value) && (value.type ?? old.type) === old.type;
    return [name, isAlike ? merged(old, value) : value];
  });
  return { ...base, ...Object.fromEntries(fields) };
}

function httpRequest(request: AdjustedRequest, init: RequestInit): HttpRequest {
  const { messages, input, ...extra } = request.extraFields ?? {};
  const headers = new Headers(init.headers);
  for (const name of ['authorization', 'x-api-key']) headers.delete(name);
  const body = merged(JSON.parse(String(init.body)), extra);
  return { url: urlOf(request), headers: Object.fromEntries(headers), body };
}

function parsed(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** What one try came to. `sent` is missing if the provider could not write the request. */
export type Attempt = (Completion | CallFailure) & { sent?: JsonObject };

/** One try at a request, which goes out through `send`. It throws only what `send` throws. */
export async function sendOnce(
  request: AdjustedRequest,
  send: (request: HttpRequest) => Promise<HttpResponse | CallFailure>,
): Promise<Attempt> {
  let sent: JsonObject | undefined;
  let sending: ReturnType<typeof send> | undefined;
  const { signal: abortSignal } = new AbortController();
  fetchOfCall.set(abortSignal, async (init) => {
    const outgoing = httpRequest(request, init);
    sent = outgoing.body;
    sending = send(outgoing);
    const response = await sending;
    if ('cause' in response || response.status >= 300)
      throw new Error('There is no reply to read.');
    return new Response(response.text);
  });

  const model = await MODELS[apiOf(request)](request.model);
  let result: LanguageModelV4GenerateResult | undefined;
  try {
    result = await model.doGenerate({ ...(await callOptions(request)), abortSignal });
  } catch (error) {
    if (!sending) return { cause: 'request', ending: 'error', message: messageOf(error) };
  }
  const body = result?.response?.body as Json | undefined;
  if (result && !errorIn(body)) return { ...readResult(result), sent };

  // Servers word their errors in more ways than the providers know, so they are read here.
  const response = await sending;
  if (!response) throw new Error('The provider sent no request.');
  if ('cause' in response) return { ...response, sent };
  return { ...readFailure(response.status, parsed(response.text)), waitMs: response.waitMs, sent };
}

const UNSENT: CallFailure = { cause: 'request', ending: 'error', message: 'It was not sent.' };

/** The body that would be sent. Nothing is. */
export async function bodyOf(request: ModelRequest, adjustments: Adjustment[] = []) {
  const { sent = {} } = await sendOnce(adjust(request, adjustments).request, async () => UNSENT);
  return sent;
}

/** Reads a response that came by another way, as in a batch. */
export async function readResponse(request: ModelRequest, response: HttpResponse) {
  return completionOf(await sendOnce(adjust(request).request, async () => response));
}

/** A failure as the request's own ending. */
export function completionOf(attempt: Attempt): Completion {
  if (!('cause' in attempt)) return attempt;
  const { ending, message, sent } = attempt;
  // A server that has no part of a cut-off reply to give has seen only reasoning.
  return { ending, text: message, sent, ...(ending === 'truncated' && { reasoning: '' }) };
}
