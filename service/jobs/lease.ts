import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { JobRecord, JobTable, Lease } from '../../db/jobs/job-table.ts';
import { isProcessAlive } from '../runtime/process-alive.ts';
import type { JobSpec } from './job-spec.ts';

/** Longer than a busy process goes without a turn. The death of one on this host shows at once. */
export const LEASE_MS = 30_000;

/** A process id is used again after a restart, so this process knows its own leases by token. */
const heldHere = new Set<string>();

/** Records a job as running in this process. Undefined if someone else holds its lease. */
export function takeLease(table: JobTable, id: string, spec: JobSpec, file: string) {
  const { kind, title, isRoutine = false, checkpoint = null } = spec;
  const [token, expiresAt] = [randomUUID(), Date.now() + LEASE_MS];
  const lease: Lease = { token, host: hostname(), pid: process.pid, file, expiresAt };
  const fresh: JobRecord & { lease: Lease } = {
    ...{ id, kind, title, isRoutine, checkpoint, lease },
    ...{ state: 'running', done: 0, total: null, error: null, isCancelRequested: false },
  };
  const record = table.db.write(() => {
    const earlier = table.find(id);
    if (earlier && isLeaseLive(earlier.lease, file)) return undefined;
    // Nobody is shown a routine job that was interrupted, so nobody would dismiss it.
    for (const other of table.list()) {
      if (other.isRoutine && !isLeaseLive(other.lease, file)) table.remove(other.id);
    }
    table.save(fresh);
    if (!spec.inStudy) return fresh;
    const prepared = { ...fresh, ...spec.inStudy.prepare(id, earlier) };
    table.save(prepared);
    return prepared;
  });
  if (record) heldHere.add(token);
  return record;
}

export function releaseLease({ token }: Lease): void {
  heldHere.delete(token);
}

/** Whether its holder is still working on the study whose file has this identity. */
export function isLeaseLive(lease: Lease | null, file: string): boolean {
  if (lease?.file !== file) return false;
  const isThisHost = lease.host === hostname();
  if (isThisHost && lease.pid === process.pid) return heldHere.has(lease.token);
  return lease.expiresAt > Date.now() && (!isThisHost || isProcessAlive(lease.pid));
}
