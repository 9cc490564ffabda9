import type { Client } from '../contract/index.ts';
import type { JobStatus } from './job.ts';

/** Resolves once the job has finished or paused. */
export async function followJob(
  call: Client,
  job: { study: string; key: number },
  onProgress?: (status: JobStatus) => void,
): Promise<JobStatus> {
  for (;;) {
    const status = await call('judge.status', job);
    if (status.state !== 'running') return status;
    onProgress?.(status);
  }
}
