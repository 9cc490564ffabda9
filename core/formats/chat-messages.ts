import { z } from 'zod';
import { isJsonObject, type Json, jsonSchema } from '../json.ts';
import type { Image, Step, ToolCall } from '../trajectory.ts';
import { parseJson, textOf } from './json-text.ts';
import { keywordSchema, type LogSource } from './log-format.ts';

const roleSchema = z.enum([
  'system',
  'developer',
  'user',
  'human',
  'assistant',
  'tool',
  'function',
]);
const ROLES: Record<z.infer<typeof roleSchema>, Step['role']> = {
  system: 'system',
  developer: 'system',
  user: 'user',
  human: 'user',
  assistant: 'assistant',
  tool: 'environment',
  function: 'environment',
};

const callIdSchema = z.union([z.string(), z.number()]).nullish();
const functionSchema = z.object({ name: z.string(), arguments: jsonSchema.optional() });
const callSchema = z.union(
  [
    z.object({ id: callIdSchema, function: functionSchema }),
    z
      .object({ id: callIdSchema, custom: z.object({ name: z.string(), input: z.string() }) })
      .transform(({ id, custom }) => ({
        id,
        function: { name: custom.name, arguments: custom.input },
      })),
    functionSchema
      .extend({ id: callIdSchema })
      .transform(({ id, ...called }) => ({ id, function: called })),
  ],
  { error: 'expected a call with a function name' },
);

/** A message in OpenAI's chat form, which most other logs can be put into. */
export const messageSchema = z.object({
  role: keywordSchema.pipe(roleSchema),
  content: jsonSchema.optional(),
  refusal: z.string().nullish(),
  reasoning: jsonSchema.optional(),
  reasoning_content: z.string().nullish(),
  tool_calls: z.array(callSchema).nullish(),
  function_call: functionSchema.nullish(),
  tool_call_id: callIdSchema,
  name: z.string().nullish(),
});

export type Message = z.infer<typeof messageSchema> & { prefilled?: boolean };

interface OpenCall {
  id: string;
  call: ToolCall;
  step: Step;
}

/** An opening system message becomes context, and each tool result joins the call it answers. */
export function readMessages(
  messages: Message[],
  source: LogSource,
): { system: string | null; steps: Step[] } {
  const steps: Step[] = [];
  const open: OpenCall[] = [];
  let system: string | null = null;

  messages.forEach((message, index) => {
    const role = ROLES[message.role];
    const { text, images } = readContent([message.content, message.refusal], source);
    if (index === 0 && role === 'system' && images.length === 0) {
      system = text;
      return;
    }
    const answered = role === 'environment' ? takeCall(open, messages, index) : undefined;
    if (answered) {
      answered.call.result = text;
      addImages(answered.step, images);
      return;
    }
    const marks = message.prefilled ? { prefilled: true as const } : {};
    const thought = textOf(message.reasoning_content || message.reasoning);
    if (thought) steps.push({ role: 'reasoning', text: thought, toolCalls: [], ...marks });
    const step: Step = { role, text, toolCalls: [], ...marks };
    addImages(step, images);
    steps.push(step);
    const legacyCall = message.function_call ? [{ id: '', function: message.function_call }] : [];
    for (const { id, function: called } of [...(message.tool_calls ?? []), ...legacyCall]) {
      const call = { name: called.name, arguments: readArguments(called.arguments), result: null };
      step.toolCalls.push(call);
      open.push({ id: textOf(id), call, step });
    }
  });
  return { system, steps };
}

function readArguments(logged: Json | undefined): Json {
  return typeof logged === 'string' ? (parseJson(logged) ?? logged) : (logged ?? {});
}

/** Ids can be empty or reused, so the earliest unanswered match wins and order is the fallback. */
function takeCall(open: OpenCall[], messages: Message[], index: number): OpenCall | undefined {
  const { tool_call_id: loggedId, name } = messages[index] ?? {};
  const id = textOf(loggedId);
  let match = id ? open.find((call) => call.id === id) : undefined;
  if (!match) {
    const candidates = open.filter((call) => !id || !call.id);
    const named = candidates.filter(({ call }) => call.name === name);
    match = earliestOfLatest(named.length > 0 ? named : candidates, resultsFrom(messages, index));
  }
  if (match) open.splice(open.indexOf(match), 1);
  return match;
}

/** Passes over older calls that never got a result, which would shift every later one. */
function earliestOfLatest(calls: OpenCall[], results: number): OpenCall | undefined {
  const first = calls.at(-results) ?? calls[0];
  return calls.find(({ step }) => step === first?.step);
}

function resultsFrom(messages: Message[], start: number): number {
  let end = start;
  while (ROLES[messages[end]?.role ?? 'user'] === 'environment') end++;
  return end - start;
}

function addImages(step: Step, images: Image[]): void {
  if (images.length > 0) step.images = [...(step.images ?? []), ...images];
}

/** A part of an unknown kind is kept as JSON, since the model saw it. */
function readContent(contents: (Json | undefined)[], source: LogSource) {
  const texts: string[] = [];
  const images: Image[] = [];
  for (const part of contents.flatMap(partsOf)) {
    const image = imageOf(part, source);
    if (image) images.push(image);
    else if (isJsonObject(part) && (part.type === 'text' || part.type === 'refusal')) {
      texts.push(textOf(part[part.type] ?? part.content));
    } else texts.push(textOf(part));
  }
  return { text: texts.join('\n\n'), images };
}

/** A list is a list of parts only if they are typed; any other is a tool's data. */
function partsOf(content: Json | undefined): Json[] {
  if (content === undefined || content === null || content === '') return [];
  const isTyped = (part: Json) => isJsonObject(part) && typeof part.type === 'string';
  return Array.isArray(content) && content.some(isTyped) ? content : [content];
}

const DATA_URL = /^data:(image\/[\w.+-]+);base64,/;
/** Invariant Explorer's way to log a screenshot as text. The group tells PNG from JPEG. */
const INLINE_IMAGE = /^local_base64_img: (?=(iVBOR|\/9j\/))/;
const NOT_BASE64 = /[^\w+/=\r\n-]/;

function imageOf(part: Json, source: LogSource): Image | undefined {
  if (typeof part === 'string') return embeddedImage(part, source);
  if (!isJsonObject(part) || part.type !== 'image_url') return undefined;
  const url = isJsonObject(part.image_url) ? part.image_url.url : part.image_url;
  return typeof url === 'string' ? (embeddedImage(url, source) ?? { url }) : undefined;
}

function embeddedImage(text: string, source: LogSource): Image | undefined {
  const [prefix, kind] = DATA_URL.exec(text) ?? INLINE_IMAGE.exec(text) ?? [];
  if (prefix === undefined || kind === undefined) return undefined;
  const base64 = text.slice(prefix.length);
  if (NOT_BASE64.test(base64)) return undefined;
  const mediaType = { iVBOR: 'image/png', '/9j/': 'image/jpeg' }[kind] ?? kind;
  return source.keepImage(mediaType, base64);
}
