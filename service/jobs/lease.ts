import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Lease } from '../../db/jobs/job-table.ts';
import { isProcessAlive } from '../runtime/process-alive.ts';

/** Longer than a busy process goes without a turn. The death of one on this host shows at once. */
export const LEASE_MS = 30_000;

/** A process id is used again after a restart, so this process knows its own leases by token. */
const heldHere = new Set<string>();

export function newLease(file: string): Lease {
  const token = randomUUID();
  heldHere.add(token);
  return { token, host: hostname(), pid: process.pid, file, expiresAt: Date.now() + LEASE_MS };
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
