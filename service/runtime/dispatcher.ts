import { z } from 'zod';
import {
  type CheckedParams,
  contract,
  type Dispatch,
  type MethodName,
  type Result,
} from '../../core/contract/index.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { isJsonObject } from '../../core/util/json.ts';
import { listNames } from '../../core/util/plural.ts';
import { outcomeOf } from './problems.ts';

const UNKNOWN_LISTED = 10;

export type Handlers<Names extends MethodName = MethodName> = {
  [Name in Names]: (params: CheckedParams<Name>) => Result<Name> | Promise<Result<Name>>;
};

/** The handlers of one feature: the methods whose names begin with `Feature.`. */
export type FeatureHandlers<Feature extends string> = Handlers<
  Extract<MethodName, `${Feature}.${string}`>
>;

/** A feature whose code is read only when it is first called, so that a launch need not wait. */
export function onFirstCall<Feature extends string>(
  feature: Feature,
  load: () => Promise<FeatureHandlers<Feature>>,
): FeatureHandlers<Feature> {
  type Loaded = Record<string, (params: unknown) => unknown>;
  let loading: Promise<unknown> | undefined;
  const standIn = (method: string) => async (params: unknown) => {
    loading ??= load();
    return ((await loading) as Loaded)[method]?.(params);
  };
  const methods = Object.keys(contract).filter((method) => method.startsWith(`${feature}.`));
  const handlers: unknown = Object.fromEntries(methods.map((method) => [method, standIn(method)]));
  return handlers as FeatureHandlers<Feature>;
}

function isMethod(name: string): name is MethodName {
  return Object.hasOwn(contract, name);
}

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

/** The one place where calls are checked and errors become values, whichever door they came by. */
export function createDispatcher(handlers: Handlers): Dispatch {
  function call<Name extends MethodName>(method: Name, params: unknown) {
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
    return handlers[method](checked.data as CheckedParams<Name>);
  }

  return (method, params) =>
    outcomeOf(() => {
      if (isMethod(method)) return call(method, params);
      throw new ConcordError('invalid-request', `There is no method called "${method}".`);
    });
}
