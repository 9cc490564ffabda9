/**
 * Each role may do all that the ones before it may. The owner is whoever sits at the computer that
 * runs the service, and so the only one who may use its files, keys and settings.
 */
export const CALLER_ROLES = ['rater', 'reviewer', 'lead', 'owner'] as const;
export type CallerRole = (typeof CALLER_ROLES)[number];

/** Who is calling. The transport decides this, never the call's own parameters. */
export interface Caller {
  role: CallerRole;
  /** The only name that they may work under. Null lets them choose, as people who share a computer do. */
  name: string | null;
}

export function hasRole({ role }: Caller, needed: CallerRole): boolean {
  return CALLER_ROLES.indexOf(role) >= CALLER_ROLES.indexOf(needed);
}

export const OWNER: Caller = { role: 'owner', name: null };
