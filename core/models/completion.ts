import type { JsonObject } from '../util/json.ts';
import type { ModelMessage } from './request.ts';

export interface Usage {
  inputTokens: number;
  /** Reasoning included. */
  outputTokens: number;
}

/** One token of a reply, with the likeliest tokens that could have stood in its place. */
export interface TokenChoice {
  token: string;
  logprob: number;
  alternatives: { token: string; logprob: number }[];
}

/** How one request ended, in the same terms for every protocol. */
export interface Completion {
  /** `unreadable`: the server itself could make no text of what the model wrote. */
  ending: 'complete' | 'unreadable' | 'refused' | 'truncated' | 'overflow' | 'error';
  /** The reply, or what the server said instead of one. */
  text: string;
  /** Empty if the model reasoned and the server does not show how. */
  reasoning?: string;
  /** `input` is as the model wrote it, which may not be valid JSON. */
  toolCalls?: { toolCallId: string; toolName: string; input: string }[];
  /** The reply as the next message of the conversation, with the signatures that servers want back. */
  message?: ModelMessage;
  /** The model that answered, as the server named it. */
  model?: string;
  usage?: Usage;
  tokens?: TokenChoice[];
  /** The request's body as it was really sent. */
  sent?: JsonObject;
  /** How that differs from what was asked for, and why. */
  changes?: string[];
}
