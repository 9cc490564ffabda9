import type { Json, JsonObject } from '../../util/json.ts';
import type { Completion } from './completion.ts';
import type { LlmJudge } from './definition.ts';

export type MessagePart = { text: string } | { mediaType: string; base64: string };

/** One protocol: where to post, what, and how to read the answer. */
export interface Wire {
  /** Takes a bare host, a base address or the full one. */
  url(endpoint: string): string;
  headers(key: string | null): Record<string, string>;
  body(judge: LlmJudge, parts: MessagePart[], schema: JsonObject | null): JsonObject;
  /** Null if it is not a reply of this protocol. */
  read(body: Json): Completion | null;
}

/** Plain text where possible, since not every server takes a list of parts. */
export function messageContent(
  parts: MessagePart[],
  image: (part: Exclude<MessagePart, { text: string }>) => Json,
) {
  const [first] = parts;
  if (parts.length === 1 && first && 'text' in first) return first.text;
  return parts.map((part) => ('text' in part ? { type: 'text', text: part.text } : image(part)));
}
