import type { JsonObject } from '../../util/json.ts';
import type { Protocol } from './definition.ts';

export interface ModelRequest {
  protocol: Protocol;
  /** The full address that the body is posted to. */
  url: string;
  body: JsonObject;
  /** The most that it is expected to use, for keeping within a budget. */
  ceiling: Usage;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/** One token of a reply, with the likeliest tokens that could have stood in its place. */
export interface TokenChoice {
  token: string;
  logprob: number;
  alternatives: { token: string; logprob: number }[];
}

/** How one call ended, in the same terms for every protocol. */
export interface Completion {
  /** `unreadable`: the server itself could make no text of what the model wrote. */
  ending: 'complete' | 'unreadable' | 'refused' | 'truncated' | 'overflow' | 'error';
  /** The reply, or what the server said instead of one. */
  text: string;
  model?: string;
  usage?: Usage;
  tokens?: TokenChoice[];
}
