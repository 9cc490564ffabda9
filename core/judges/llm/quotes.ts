import type { Step } from '../../model/trajectory.ts';
import type { Verdict } from '../../model/verdict.ts';
import { isJsonObject, type Json } from '../../util/json.ts';
import { fieldOf } from './statements.ts';

function squeezed(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function textsIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (isJsonObject(value)) return Object.values(value).flatMap(textsIn);
  return typeof value === 'string' ? [value] : [];
}

/** The judge saw the step as JSON, and may have copied that form or the text inside it. */
function holds(step: Step, quote: string): boolean {
  const { text, toolCalls, state } = step;
  const parts = [text, state ?? null, ...toolCalls.flatMap((c) => [c.arguments, c.result])];
  const wanted = squeezed(quote.replaceAll('<\\/', '</'));
  return [...textsIn(parts), JSON.stringify(step)].some((each) => squeezed(each).includes(wanted));
}

/** Looks each quote up, apart from its spacing. One that is in another step is moved there. */
export function checkQuotes(evidence: Json | undefined, steps: Step[]): Verdict['quotes'] {
  if (!Array.isArray(evidence)) return undefined;
  return evidence.flatMap((entry) => {
    const quote = typeof entry === 'string' ? entry : fieldOf(entry, 'quote');
    if (typeof quote !== 'string' || quote.trim() === '') return [];
    const claimed = Number(fieldOf(entry, 'step'));
    const named = steps[claimed - 1];
    const step =
      named && holds(named, quote) ? claimed : steps.findIndex((each) => holds(each, quote)) + 1;
    return step > 0
      ? { step, quote, found: true }
      : { step: named ? claimed : null, quote, found: false };
  });
}
