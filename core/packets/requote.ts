import { fieldText, keysIn, pointerTo, unitRangeOf } from '../model/evidence.ts';
import type { Evidence } from '../model/label.ts';
import type { Step } from '../model/trajectory.ts';
import { isJsonObject, type JsonObject } from '../util/json.ts';
import { placeOfMaskedKey, standsFor } from './masked-keys.ts';
import type { StoredContent } from './work.ts';

function counterpart(object: JsonObject, key: string, source: unknown): string | undefined {
  if (Object.hasOwn(object, key)) return key;
  const keys = Object.keys(object);
  const place = isJsonObject(source) ? Object.keys(source).indexOf(key) : placeOfMaskedKey(key);
  if (place === undefined) {
    const fitting = keys.filter((masked) => standsFor(masked, key));
    return fitting.length === 1 ? fitting[0] : undefined;
  }
  return keys.find((other) => placeOfMaskedKey(other) === place) ?? keys[place];
}

function memberOf(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined;
}

/** Translates a pointer for a copy of the step whose keys are masked differently, or not at all. */
function pointerInto(step: Step, pointer: string, original?: Step): string | undefined {
  const path: string[] = [];
  let [value, source]: unknown[] = [step, original];
  for (const given of keysIn(pointer)) {
    const key = isJsonObject(value) ? counterpart(value, given, source) : given;
    if (key === undefined) return undefined;
    path.push(key);
    [value, source] = [memberOf(value, key), memberOf(source, given)];
  }
  return pointerTo(...path);
}

function requote(evidence: Evidence, step?: Step, original?: Step): Evidence | undefined {
  const field = step && pointerInto(step, evidence.field, original);
  const text = step && field !== undefined ? fieldText(step, field) : undefined;
  if (field === undefined || text === undefined) return undefined;
  const { start, end } = unitRangeOf(text, evidence);
  return { ...evidence, field, quote: text.slice(start, end) };
}

/**
 * Reads each quote again from `steps`. Masks keep offsets, so this turns a masked quote from a
 * packet into the original words. A quote that cannot be located is left as it is.
 */
export function withQuotesFrom(steps: Step[], content: StoredContent): StoredContent {
  const evidence = content.evidence.map((each) => requote(each, steps[each.step - 1]) ?? each);
  return { ...content, evidence };
}

/**
 * Masks each quote. A quote that cannot be located in the masked steps is dropped, never left
 * plain.
 */
export function withMaskedQuotes(
  { masked, plain }: Record<'masked' | 'plain', Step[]>,
  content: StoredContent,
): StoredContent {
  const evidence = content.evidence.flatMap(
    (each) => requote(each, masked[each.step - 1], plain[each.step - 1]) ?? [],
  );
  return { ...content, evidence };
}
