import { unwrap } from '../util/errors.ts';
import type { Client, Dispatch, MethodName, Params, Result } from './index.ts';

/** Gives a transport the contract's types, and turns a failed outcome back into a thrown error. */
export function createClient(dispatch: Dispatch): Client {
  return async <Name extends MethodName>(
    method: Name,
    params: Params<Name>,
    signal?: AbortSignal,
  ) => unwrap(await dispatch(method, params, signal)) as Result<Name>;
}
