import { textOf } from '../../import/logs/json-text.ts';
import { opened, valueAt } from '../../import/mapping/paths.ts';
import type { Json } from '../../util/json.ts';

/** A comma only groups thousands, so "1,5" is no number rather than the wrong one. */
const AMOUNT = /^[+-]?[$€£¥]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?%?$/;

/** The values at a path: one, or one for each member at a `*`. A missing value is undefined. */
export function valuesAt(parent: Json | undefined, path: string | undefined): (Json | undefined)[] {
  if (!path) return [parent];
  if (!path.includes('*')) return [valueAt(parent, path)];
  const alternatives = path.split('|').map((each) => spread(parent, each.trim().split('.')));
  return alternatives.find((values) => values.some((v) => v !== undefined)) ?? alternatives.flat();
}

function spread(parent: Json | undefined, keys: string[]): (Json | undefined)[] {
  const star = keys.indexOf('*');
  const head = star === -1 ? keys : keys.slice(0, star);
  const value = head.length === 0 ? parent : valueAt(parent, head.join('.'));
  if (star === -1) return [value];
  const container = opened(value);
  if (typeof container !== 'object' || container === null) return [undefined];
  return Object.values(container).flatMap((member) => spread(member, keys.slice(star + 1)));
}

/** Every plain value within, with escapes decoded, and the name of the field that holds it. */
export function* leavesOf(value: Json, name = ''): Generator<{ name: string; text: string }> {
  const container = opened(value);
  if (Array.isArray(container)) {
    for (const member of container) yield* leavesOf(member, name);
  } else if (typeof container === 'object' && container !== null) {
    for (const [key, member] of Object.entries(container)) yield* leavesOf(member, key);
  } else {
    yield { name, text: textOf(value) };
  }
}

/** Logs often quote their numbers: "5", "$1,200.50", "97%". */
export function amountOf(value: Json): number | undefined {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string' || !AMOUNT.test(value.trim())) return undefined;
  return Number(value.replace(/[^\d.-]/g, ''));
}

/**
 * Two strings are compared as text and never as numbers, so that account "007" is not account "7".
 */
export function isSame(first: Json, second: Json): boolean {
  if (first === null || second === null) return first === second;
  if (typeof first === 'number' || typeof second === 'number') {
    return amountOf(first) === amountOf(second);
  }
  return textOf(first).trim().toLowerCase() === textOf(second).trim().toLowerCase();
}
