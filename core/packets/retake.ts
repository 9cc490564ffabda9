import { fieldText, pointerTo, unitRangeOf } from '../evidence.ts';
import { isJsonObject, type JsonObject } from '../json.ts';
import type { Evidence } from '../label.ts';
import type { Step } from '../trajectory.ts';
import { placeOfMaskedKey, standsFor } from './masked-keys.ts';

function counterpart(object: JsonObject, key: string): string | undefined {
  if (Object.hasOwn(object, key)) return key;
  const keys = Object.keys(object);
  const place = placeOfMaskedKey(key);
  if (place === undefined) {
    const fitting = keys.filter((masked) => standsFor(masked, key));
    return fitting.length === 1 ? fitting[0] : undefined;
  }
  return keys.find((other) => placeOfMaskedKey(other) === place) ?? keys[place];
}

/** The same place in a copy of the step whose keys are masked otherwise, or not at all. */
function pointerInto(step: Step, pointer: string): string | undefined {
  const path: string[] = [];
  let value: unknown = step;
  for (const token of pointer.split('/').slice(1)) {
    const given = token.replaceAll('~1', '/').replaceAll('~0', '~');
    const key = isJsonObject(value) ? counterpart(value, given) : given;
    if (key === undefined || typeof value !== 'object' || value === null) return undefined;
    path.push(key);
    value = Reflect.get(value, key);
  }
  return pointerTo(...path);
}

/**
 * The evidence as it reads in these steps. Masks keep offsets, so this turns a quote from a packet
 * into the original's words, and the reverse. Undefined if the steps have no such place.
 */
export function retakeEvidence(steps: Step[], evidence: Evidence): Evidence | undefined {
  const step = steps[evidence.step - 1];
  const field = step && pointerInto(step, evidence.field);
  const text = step && field !== undefined ? fieldText(step, field) : undefined;
  if (field === undefined || text === undefined) return undefined;
  const { start, end } = unitRangeOf(text, evidence);
  return { ...evidence, field, quote: text.slice(start, end) };
}
