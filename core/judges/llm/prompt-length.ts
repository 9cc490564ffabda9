import type { Completion } from '../../models/completion.ts';
import { estimateTokens } from '../../models/request.ts';

/** No context window is this small, so a count below it is more likely wrong than a cut. */
const SMALLEST_WINDOW = 1001;

/** Tokenizers split at these places before anything else, so none gets by with far fewer. */
export function fewestTokens(text: string): number {
  return Math.floor(0.85 * (text.match(/\p{L}+|\p{N}{1,3}|[^\s\p{L}\p{N}]{2,}/gu)?.length ?? 0));
}

/** Ollama cuts a long prompt without a word. Only its count of the tokens gives that away. */
export function shortfall(
  prompt: string,
  { usage }: Completion,
): { isCut: boolean; remark: string } | null {
  const read = usage?.inputTokens;
  const expected = estimateTokens(prompt);
  if (!read || read >= expected) return null;
  const fillsWindow = read >= 2047 && [read, read + 1].some((n) => Math.log2(n) % 1 === 0);
  if (!fillsWindow && read >= fewestTokens(prompt)) return null;
  const isCut = read >= SMALLEST_WINDOW;
  const advice = isCut
    ? 'so it cut the transcript. Give the model a larger context window.'
    : 'so it either miscounts or did not read the whole transcript.';
  return {
    isCut,
    remark: `The server counted ${read} tokens in a prompt of about ${expected}, ${advice}`,
  };
}
