/** Models differ in the settings that they take, and only their servers know. */
import { isJsonObject } from '../util/json.ts';
import { literalPattern } from '../util/literal-pattern.ts';
import type { Completion } from './completion.ts';
import { apiOf, urlOf } from './endpoint.ts';
import { isClaude, limitFieldOf } from './families.ts';
import type { ModelRequest } from './request.ts';

/** A request, with the choices that depend on the server made. */
export interface AdjustedRequest extends ModelRequest {
  /** The name that `maxTokens` goes by in Chat Completions. Null leaves the limit to the server. */
  limitField: 'max_tokens' | 'max_completion_tokens' | null;
  /** Whether the schema keeps its bounds on lengths, which Anthropic refuses. */
  keepsBounds: boolean;
}

/** A rule that was applied, with the server's words that called for it. */
export interface Adjustment {
  rule: string;
  objection: string;
}

interface Rule {
  /** The objection that calls for it. */
  when: RegExp;
  /** What it changes, or nothing if the request has no such setting. */
  change(request: AdjustedRequest): Partial<AdjustedRequest> | false | undefined;
  /** For the record. A rule that leaves the reply as it would have been needs none. */
  note?: string;
  /** The objection may be to this one request, so the next is sent as it was asked for. */
  isForOneRequest?: true;
}

const OUT_OF_TOKENS = 'It used all its tokens on reasoning.';
const REFUSING =
  /support|allow|permit|forbid|unknown|unrecogni|unexpected|invalid|available|deprecated|enabled|must|only|cannot|can handle|requires/;

/** An objection that names a setting and refuses it, in either order. */
function refusalOf(setting: string): RegExp {
  return new RegExp(`^(?=.*(${REFUSING.source}))(?=.*(${setting}))`, 'i');
}

const isChat = (request: ModelRequest) => apiOf(request) === 'chat';
const withoutLimit = (request: AdjustedRequest) =>
  isChat(request) && request.limitField !== null && { limitField: null };

/** The first that fits is tried first. */
const RULES: Record<string, Rule> = {
  'room to reason': {
    when: new RegExp(`^${literalPattern(OUT_OF_TOKENS)}`),
    change: ({ maxTokens, maxTokensIfReasoning = 0 }) =>
      maxTokensIfReasoning > maxTokens && { maxTokens: maxTokensIfReasoning },
    note: 'The model was allowed a longer reply',
  },
  'responses api': {
    when: /v1\/responses|responses api/i,
    change(request) {
      const { reasoning_effort: effort, ...rest } = request.extraFields ?? {};
      const extraFields = effort ? { reasoning: { effort }, ...rest } : rest;
      return isChat(request) && { endpoint: urlOf(request, 'responses'), extraFields };
    },
  },
  'newer limit field': {
    when: refusalOf('\\bmax_tokens.*max_completion_tokens'),
    change: ({ limitField }) =>
      limitField === 'max_tokens' && { limitField: 'max_completion_tokens' },
  },
  'limit too high for the prompt': {
    when: /context.*(in the (completion|output)|output tokens|max_\w*tokens)|max_\w*tokens.*context/i,
    change: withoutLimit,
    isForOneRequest: true,
  },
  'limit too high': {
    when: /max_?\w*tokens.{0,60}(too large|exceed|at most|less than|range|maximum)/i,
    change: withoutLimit,
  },
  'older limit field': {
    when: refusalOf('^(?!.*max_tokens).*max_completion_tokens'),
    change: ({ limitField }) =>
      limitField === 'max_completion_tokens' && { limitField: 'max_tokens' },
  },
  'fewer logprobs': {
    when: /logprobs.*(less than|at most|between|range|greater than)/i,
    change: ({ logprobs = 0 }) => logprobs > 5 && { logprobs: 5 },
  },
  // Gemini and OpenRouter may not say which setting they refuse.
  logprobs: {
    when: refusalOf('log.?prob|an invalid argument|requested parameters'),
    change: ({ logprobs }) => logprobs !== undefined && { logprobs: undefined },
    note: 'Logprobs were not asked for',
  },
  temperature: {
    when: refusalOf('temperature'),
    change: ({ temperature }) => temperature !== undefined && { temperature: undefined },
    note: 'The temperature was left out',
  },
  reasoning: {
    when: refusalOf('reasoning|thinking|effort'),
    change: ({ reasoning }) => reasoning && { reasoning: undefined },
    note: 'The reasoning effort was left out',
  },
  'schema bounds': {
    when: refusalOf('schema|grammar|max_?(items|length)|an invalid argument'),
    change: ({ output, keepsBounds }) => output && keepsBounds && { keepsBounds: false },
  },
  schema: {
    when: refusalOf(
      'schema|grammar|(response|output).?format|output_config\\.format|structured.output',
    ),
    change: ({ output }) => output && { output: undefined },
    note: 'The reply was not held to a schema',
  },
};

/** These say who may see or keep a transcript, so a request is never sent without them. */
const PRIVACY_FIELDS = ['provider', 'store'];

function rulesFor({ extraFields = {} }: ModelRequest): Map<string, Rule> {
  const extras = Object.entries(extraFields)
    .filter(([name]) => !PRIVACY_FIELDS.includes(name))
    .map(([name, value]): [string, Rule] => {
      // A server may call a field by one of its own keys, as "effort" for `output_config`.
      const keys = isJsonObject(value) ? Object.keys(value) : [];
      const names = [name, ...keys.filter((key) => key !== 'type' && key !== 'enabled')];
      if (/reasoning/.test(name)) names.push('reasoning', 'thinking');
      const rule: Rule = {
        when: refusalOf(`\\b(${names.map(literalPattern).join('|')})\\b`),
        change: ({ extraFields: { [name]: dropped, ...rest } = {} }) =>
          dropped !== undefined && { extraFields: rest },
        note: `The field ${name} was left out`,
      };
      return [`field ${name}`, rule];
    });
  return new Map([...Object.entries(RULES), ...extras]);
}

/** The request to send, and a note on each change that could affect its reply. */
export function adjust(asked: ModelRequest, adjustments: Adjustment[] = []) {
  const request: AdjustedRequest = {
    ...asked,
    limitField: limitFieldOf(asked.endpoint, asked.model),
    keepsBounds: asked.protocol === 'openai' && !isClaude(asked.model),
  };
  const changes: string[] = [];
  for (const { rule: name, objection } of adjustments) {
    const rule = rulesFor(request).get(name);
    const change = rule?.change(request);
    if (!change) continue;
    Object.assign(request, change);
    if (rule?.note) changes.push(`${rule.note}: ${objection.replace(/(?<![.!?])$/, '.')}`);
  }
  return { request, changes };
}

/** What to change in a request that met this objection, if anything would help. */
export function findAdjustment(request: AdjustedRequest, objection: string): Adjustment | null {
  for (const [rule, { when, change }] of rulesFor(request)) {
    if (when.test(objection) && change(request)) return { rule, objection };
  }
  return null;
}

/** A reply that was cut off while the model was reasoning is an objection to the limit. */
export function objectionIn({ ending, text, reasoning }: Completion): string | undefined {
  const hasReasoned = reasoning !== undefined || /^\s*<think/i.test(text);
  return ending === 'truncated' && hasReasoned ? OUT_OF_TOKENS : undefined;
}

export function holdsForModel({ rule }: Adjustment): boolean {
  return !RULES[rule]?.isForOneRequest;
}
