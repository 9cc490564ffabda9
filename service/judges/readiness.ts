import { ConcordError } from '../../core/util/errors.ts';
import { type Hosts, originOf } from '../models/hosts.ts';
import type { RunnableJudge } from './judge.ts';
import type { PreparedJudge } from './kinds.ts';

/** A judge that only writes batch files has no endpoint, so lacking one is a fault only here. */
export function faultsOf({ endpoints, faults }: RunnableJudge): string[] {
  return endpoints.includes('') ? ['Give the endpoint’s address.', ...faults] : faults;
}

export function refuseFaults(faults: string[]): void {
  if (faults.length > 0) throw new ConcordError('unusable-input', faults.join(' '));
}

/** All of a check that needs only the study. */
export function checkPrepared({ judge, setting }: PreparedJudge) {
  const origins = [...new Set(judge.endpoints.filter(Boolean).map(originOf))];
  return {
    questions: setting.questions,
    faults: faultsOf(judge),
    warnings: judge.warnings,
    origins,
  };
}

export async function withHosts<Check extends { origins: string[] }>(
  hosts: Hosts,
  { origins, ...check }: Check,
) {
  return { ...check, hosts: await Promise.all(origins.map((origin) => hosts.status(origin))) };
}

/** It throws unless the judge is sound and its hosts are allowed. */
export function requireReady(hosts: Hosts, judge: RunnableJudge): void {
  refuseFaults(faultsOf(judge));
  hosts.requireAllowed(judge.endpoints);
}
