import type { ResolvedScope, Scope } from '../../core/judges/job.ts';
import { resolveQuery } from '../query/prepare.ts';
import type { Call } from '../runtime/dispatcher.ts';

export async function resolveScope({ query, ...rest }: Scope, call: Call): Promise<ResolvedScope> {
  return { ...rest, keys: (await resolveQuery({ query, rater: null }, call)).keys };
}
