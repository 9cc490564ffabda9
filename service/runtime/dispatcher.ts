import type { Caller } from '../../core/contract/caller.ts';
import {
  type CheckedParams,
  type Contract,
  contract,
  type Dispatch,
  type MethodName,
  type Result,
} from '../../core/contract/index.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { readPacket } from '../../db/packets/packet.ts';
import type { StudyConnection } from '../../db/sqlite/study-connection.ts';
import { authorize, authorizeInPacket } from '../access/authorize.ts';
import { withDamageNamed } from '../backups/name-damage.ts';
import type { PacketJournals } from '../packets/journals.ts';
import { checkParams } from './check-params.ts';
import type { OpenStudies } from './open-studies.ts';
import { outcomeOf } from './problems.ts';

/** What a handler is given beside its parameters. */
export interface Call<Db = StudyConnection> {
  caller: Caller;
  /** Long work must stop when this aborts. */
  signal: AbortSignal;
  /** The study that the parameters name, already open. */
  db: Db;
}

type StudyOf<Name extends MethodName> = Contract[Name]['needs'] extends { unopened: true }
  ? undefined
  : CheckedParams<Name> extends { study: string }
    ? StudyConnection
    : StudyConnection | undefined;

export type Handlers<Names extends MethodName = MethodName> = {
  [Name in Names]: (
    params: CheckedParams<Name>,
    call: Call<StudyOf<Name>>,
  ) => Result<Name> | Promise<Result<Name>>;
};

/** The handlers of one feature: the methods whose names begin with `Feature.`. */
export type FeatureHandlers<Feature extends string> = Handlers<
  Extract<MethodName, `${Feature}.${string}`>
>;

type AnyHandler = (params: unknown, call: Call<unknown>) => unknown;

/** A feature whose code is read only when it is first called, so that a launch need not wait. */
export function onFirstCall<Feature extends string>(
  feature: Feature,
  load: () => Promise<FeatureHandlers<Feature>>,
): FeatureHandlers<Feature> {
  let loading: Promise<unknown> | undefined;
  const lazily =
    (method: string): AnyHandler =>
    async (params, call) => {
      loading ??= load();
      return ((await loading) as Record<string, AnyHandler>)[method]?.(params, call);
    };
  const methods = Object.keys(contract).filter((method) => method.startsWith(`${feature}.`));
  const handlers: unknown = Object.fromEntries(methods.map((method) => [method, lazily(method)]));
  return handlers as FeatureHandlers<Feature>;
}

function isMethod(name: string): name is MethodName {
  return Object.hasOwn(contract, name);
}

/** Every call passes through here, whichever transport it came by. */
export function createDispatcher(
  handlers: Handlers,
  studies: OpenStudies,
  journals: PacketJournals,
): (caller: Caller) => Dispatch {
  async function run(method: string, given: unknown, caller: Caller, signal: AbortSignal) {
    if (!isMethod(method)) {
      throw new ConcordError('invalid-request', `There is no method called "${method}".`);
    }
    const { needs } = contract[method];
    const params = checkParams(method, given);
    const { study, rater } = params as { study?: string; rater?: string | null };
    authorize(needs, caller, rater);

    const db = study === undefined || needs.unopened ? undefined : await studies.get(study);
    const handler = handlers[method] as AnyHandler;
    const handle = () => withDamageNamed(study, () => handler(params, { caller, signal, db }));
    const packet = db && readPacket(db);
    if (!packet) return handle();
    authorizeInPacket(needs, packet, rater);
    return journals.record(db, packet, handle);
  }

  return (caller) =>
    (method, params, signal = new AbortController().signal) =>
      outcomeOf(() => run(method, params, caller, signal));
}
