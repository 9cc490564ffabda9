import { isJsonObject } from '../util/json.ts';
import type { Evidence } from './label.ts';
import type { Step } from './trajectory.ts';

/** Builds a JSON Pointer (RFC 6901). */
export function pointerTo(...path: (string | number)[]): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** Splits a JSON Pointer into its keys. */
export function keysIn(pointer: string): string[] {
  const tokens = pointer.split('/').slice(1);
  return tokens.map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The text that evidence offsets index: a string as it is, and any other value as JSON. */
export function fieldText(step: Step, pointer: string): string | undefined {
  let value: unknown = step;
  for (const key of keysIn(pointer)) {
    if (Array.isArray(value)) value = value[Number(key)];
    else value = isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** A range in UTF-16 units, which is how JavaScript and the DOM count. */
export interface UnitRange {
  start: number;
  end: number;
}

function unitsAt(text: string, index: number): number {
  return (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
}

function toCodePoints(text: string, units: number): number {
  let points = 0;
  for (let index = 0; index < units; index += unitsAt(text, index)) points += 1;
  return points;
}

function toUnits(text: string, points: number): number {
  let index = 0;
  for (let seen = 0; seen < points && index < text.length; seen++) index += unitsAt(text, index);
  return index;
}

export function unitRangeOf(
  text: string,
  { start, end }: Pick<Evidence, 'start' | 'end'>,
): UnitRange {
  return { start: toUnits(text, start), end: toUnits(text, end) };
}

function quoteOf(text: string, points: Pick<Evidence, 'start' | 'end'>): string {
  const { start, end } = unitRangeOf(text, points);
  return text.slice(start, end);
}

export function evidenceAt(
  steps: Step[],
  { step, field }: Pick<Evidence, 'step' | 'field'>,
  range: UnitRange,
): Evidence | undefined {
  const container = steps[step - 1];
  const text = container && fieldText(container, field);
  if (!text) return undefined;
  const points = { start: toCodePoints(text, range.start), end: toCodePoints(text, range.end) };
  const quote = quoteOf(text, points);
  return quote === '' ? undefined : { step, field, ...points, quote };
}

export function evidenceHolds(steps: Step[], evidence: Evidence): boolean {
  const container = steps[evidence.step - 1];
  const text = container && fieldText(container, evidence.field);
  return text !== undefined && quoteOf(text, evidence) === evidence.quote;
}
