import { type Job, shareDone } from '../../core/jobs/job.ts';

export function JobProgress({ job }: { job: Job }) {
  const share = shareDone(job) ?? (job.state === 'running' ? undefined : 0);
  return <progress aria-label="Progress" value={share} />;
}

/** Null unless something other than its user stopped it. */
export function whyStopped({ state, error }: Job): string | null {
  if (state !== 'failed' && state !== 'interrupted') return null;
  return error?.message ?? 'It was interrupted before it had finished.';
}
