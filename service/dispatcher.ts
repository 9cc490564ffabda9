import { z } from 'zod';
import {
  type CheckedParams,
  contract,
  type Dispatch,
  type MethodName,
  type Result,
} from '../core/contract/index.ts';
import { ConcordError } from '../core/errors.ts';
import { outcomeOf } from './problems.ts';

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

/** The one place where calls are checked and errors become values, whichever door they came by. */
export function createDispatcher(handlers: Handlers): Dispatch {
  function call<Name extends MethodName>(method: Name, params: unknown) {
    const checked = contract[method].params.safeParse(params);
    if (!checked.success) {
      throw new ConcordError('invalid-request', `${method}: ${z.prettifyError(checked.error)}`);
    }
    return handlers[method](checked.data as CheckedParams<Name>);
  }

  return (method, params) =>
    outcomeOf(() => {
      if (isMethod(method)) return call(method, params);
      throw new ConcordError('invalid-request', `There is no method called "${method}".`);
    });
}
