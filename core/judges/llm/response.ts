import { isJsonObject, type Json } from '../../util/json.ts';
import { anthropic } from './anthropic.ts';
import type { Completion } from './completion.ts';
import type { Protocol } from './definition.ts';
import { openai } from './openai.ts';
import { fieldOf } from './statements.ts';
import type { Wire } from './wire.ts';

export const WIRES: Record<Protocol, Wire> = { openai, anthropic };

const MESSAGE_LENGTH = 300;

/** What to do after one try. */
export type NextStep =
  | { next: 'done'; completion: Completion }
  /** `endpointWide`: if it never passes, that is no fault of this trajectory. */
  | { next: 'retry'; message: string; endpointWide: boolean; waitMs?: number }
  /** Every other call would end the same way. */
  | { next: 'stop'; message: string };

/** llama.cpp's 500 for a reply that is not valid UTF-8. */
const GARBLED = /^Failed to parse input at pos/;
const OVERFLOW = /context.{0,20}(length|size|window)|prompt is too long|maximum model length/i;
const FILTERED = /content.?(filter|policy)|moderation|flagged/i;
const NO_CREDIT = /insufficient_quota|credit balance|spend(ing)? (cap|limit)|usage limit/i;
const SETTING = /logprobs|temperature|response_format|output_config|max_(completion_)?tokens/i;

function errorIn(body: Json): Json | undefined {
  const choices = fieldOf(body, 'choices');
  const inChoice = Array.isArray(choices) ? fieldOf(choices[0], 'error') : undefined;
  return fieldOf(body, 'error') ?? inChoice ?? undefined;
}

/** `body` is the parsed JSON, or the text if it was not JSON. */
export function readResponse(protocol: Protocol, httpStatus: number, body: Json): NextStep {
  const error = errorIn(body);
  const succeeded = httpStatus >= 200 && httpStatus < 300;
  const completion = succeeded && !error ? WIRES[protocol].read(body) : null;
  if (completion) return { next: 'done', completion };

  // OpenRouter puts errors inside a 200, with the real status as their code.
  const code = Number(fieldOf(error, 'code'));
  const innerStatus = code >= 400 && code < 600 ? code : 502;
  const status = succeeded ? innerStatus : httpStatus;
  const said = fieldOf(error, 'message') ?? error ?? fieldOf(body, 'message') ?? body;
  const detail = (typeof said === 'string' ? said : JSON.stringify(said))
    .replace(/\s+/g, ' ')
    .slice(0, MESSAGE_LENGTH)
    .toWellFormed();
  const whole = isJsonObject(error) ? JSON.stringify(error) : detail;
  const message =
    succeeded && !error
      ? `The server’s answer is not a reply in this protocol: ${detail}`
      : `The server answered ${httpStatus}${succeeded ? ' with an error' : ''}: ${detail}`;
  const done = (ending: Completion['ending']): NextStep => ({
    next: 'done',
    completion: { ending, text: message },
  });

  if (GARBLED.test(detail)) return done('unreadable');
  if (status === 413 || (status !== 429 && OVERFLOW.test(whole))) return done('overflow');
  if (status < 500 && FILTERED.test(whole)) return done('refused');
  // These messages often quote part of the key.
  if (status === 401 || status === 403) {
    return { next: 'stop', message: `The server answered ${status}: it wants a key, or another.` };
  }
  if (status === 402 || NO_CREDIT.test(whole)) return { next: 'stop', message };
  if (status === 404 || status === 405) {
    return { next: 'stop', message: advised(message, 'Check the endpoint, protocol and model.') };
  }
  if (status === 408 || status === 409 || status === 429 || status >= 500) {
    return { next: 'retry', message, endpointWide: status === 429 };
  }
  if (!SETTING.test(whole)) return done('error');
  return { next: 'stop', message: advised(message, 'Change that setting of the judge.') };
}

/** A server's words may not end a sentence. */
function advised(message: string, advice: string): string {
  return `${message.replace(/[\s.]*$/, '.')} ${advice}`;
}

/** `retry-after-ms` wins. `retry-after` is seconds or a date. */
export function retryAfterMs(header: (name: string) => string | null, now: number) {
  const [exact, usual] = [header('retry-after-ms'), header('retry-after')];
  const waits = [
    exact && Number(exact),
    usual && Number(usual) * 1000,
    usual && Date.parse(usual) - now,
  ];
  const wait = waits.find((each) => typeof each === 'number' && Number.isFinite(each));
  return typeof wait === 'number' ? Math.max(0, wait) : undefined;
}
