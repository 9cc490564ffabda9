import { z } from 'zod';
import { type CheckedParams, contract, type MethodName } from '../../core/contract/index.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { isJsonObject } from '../../core/util/json.ts';
import { listNames } from '../../core/util/plural.ts';

const UNKNOWN_LISTED = 10;

/** The paths, at any depth, of what a call gave and its schema dropped. */
function unknownParameters(given: unknown, kept: unknown, path: PropertyKey[] = []): string[] {
  if (given === kept) return [];
  if (Array.isArray(given) && Array.isArray(kept)) {
    return given.flatMap((member, at) => unknownParameters(member, kept[at], [...path, at]));
  }
  if (!isJsonObject(given) || !isJsonObject(kept)) return [];
  return Object.entries(given).flatMap(([key, member]) => {
    if (Object.hasOwn(kept, key)) return unknownParameters(member, kept[key], [...path, key]);
    return member === undefined ? [] : [z.core.toDotPath([...path, key])];
  });
}

export function checkParams<Name extends MethodName>(
  method: Name,
  params: unknown,
): CheckedParams<Name> {
  const checked = contract[method].params.safeParse(params);
  if (!checked.success) {
    throw new ConcordError('invalid-request', `${method}: ${z.prettifyError(checked.error)}`);
  }
  // A mistyped parameter that was meant to narrow a call would otherwise let it act on everything.
  const unknown = unknownParameters(params, checked.data).map((path) => `"${path}"`);
  if (unknown.length > 0) {
    const names = listNames(unknown.slice(0, UNKNOWN_LISTED));
    throw new ConcordError('invalid-request', `${method} does not take ${names}.`);
  }
  return checked.data as CheckedParams<Name>;
}
