import type { Problem } from '../util/errors.ts';

/** A job is `interrupted` when its process ended, or its study was closed, before it did. */
export const JOB_STATES = ['running', 'finished', 'cancelled', 'failed', 'interrupted'] as const;
export type JobState = (typeof JOB_STATES)[number];

/** Long work with progress, which can be cancelled and whose record survives a crash. */
export interface Job {
  /** It names the work, so running the same work again gives the same id. */
  id: string;
  kind: string;
  title: string;
  state: JobState;
  /** Nobody asked for it by name, as with an automatic backup. */
  isRoutine: boolean;
  /** In any unit. `total` is null while it is unknown. */
  done: number;
  total: number | null;
  /** Where it has got to, and what holds it up. Only the process that runs it knows these two. */
  note: string | null;
  waiting: string | null;
  /** Why it failed. */
  error: Problem | null;
  /** It is running in another process. */
  isElsewhere: boolean;
  /** Whether `job.resume` can carry it on, once it has stopped early. */
  isResumable: boolean;
}

/** What a method that starts a job returns, and what `job.wait` and `job.cancel` take. */
export interface JobHandle<Result = unknown> {
  study: string;
  id: string;
  /** Never set: it only carries the type. */
  result?: Result;
}

/** A job that stopped early has a result too, which covers the work that it did. */
export type EndedJob<Result = unknown> = Job & { result: Result };

export function waitForJob<Result>(
  call: (method: 'job.wait', job: { study: string; id: string }) => Promise<EndedJob>,
  { study, id }: JobHandle<Result>,
) {
  return call('job.wait', { study, id }) as Promise<EndedJob<Result>>;
}

/** From 0 to 1, or undefined while the total is unknown. */
export function shareDone({ done, total }: Job): number | undefined {
  return total ? Math.min(1, done / total) : undefined;
}
