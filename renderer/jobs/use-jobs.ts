import type { Job } from '../../core/jobs/job.ts';
import type { Problem } from '../../core/util/errors.ts';
import { useConnection } from '../changes/follow-changes.ts';
import { useCall } from '../client.ts';
import { useSettled } from '../ui/use-settled.ts';

/** Work that ends sooner than this is never shown. */
const SHOWN_AFTER_MS = { asked: 700, routine: 3000 };

const OUT_OF_REACH: Problem = {
  code: 'unavailable',
  message: 'Concord’s service has stopped, or cannot be reached.',
};

/** What the service last said of its jobs, except that none is running once it is out of reach. */
export function useLiveJobs<Each extends Job>(jobs: Each[] = []): Each[] {
  const isLost = useConnection((state) => state.isLost);
  return jobs.map((job) =>
    isLost && job.state === 'running'
      ? { ...job, state: 'interrupted', error: OUT_OF_REACH, note: null, waiting: null }
      : job,
  );
}

/** Those that are running, and were already running this long ago. */
function useLasting(jobs: Job[], milliseconds: number): Job[] {
  const running = jobs.filter(({ state }) => state === 'running');
  const earlier = useSettled(JSON.stringify(running.map(({ id }) => id)), milliseconds);
  return running.filter(({ id }) => earlier.includes(JSON.stringify(id)));
}

/** A cancelled judge is resumed from its own screen, but an import has no other place. */
function needsAttention({ state, kind }: Job): boolean {
  return (
    state === 'failed' || state === 'interrupted' || (state === 'cancelled' && kind === 'import')
  );
}

/** The jobs that are worth a glance: those that last, and those that stopped early. */
export function useShownJobs(study: string, { withRoutine }: { withRoutine: boolean }): Job[] {
  const { data: jobs = [] } = useCall('job.list', { study });
  const asked = jobs.filter(({ isRoutine }) => !isRoutine);
  const routine = jobs.filter(({ isRoutine }) => isRoutine && withRoutine);
  return useLiveJobs([
    ...useLasting(asked, SHOWN_AFTER_MS.asked),
    ...asked.filter(needsAttention),
    ...useLasting(routine, SHOWN_AFTER_MS.routine),
  ]);
}
