import { hasRole } from '../../core/contract/caller.ts';
import type { Job } from '../../core/jobs/job.ts';
import { ConcordError } from '../../core/util/errors.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { Resumer } from './job-spec.ts';
import type { JobRunner } from './runner.ts';

/** `resumers` loads the code of each kind of job that stores a checkpoint. */
export function jobHandlers(
  jobs: JobRunner,
  resumers: Record<string, () => Promise<Resumer>>,
): FeatureHandlers<'job'> {
  return {
    'job.list': (_, { db, caller }) => {
      // A title or a note can name a run or a judge, which a blind rater must not learn.
      if (!hasRole(caller, 'lead')) return [];
      // In a read-only study, a job that has stopped could be neither resumed nor dismissed.
      const isListed = ({ state, isRoutine }: Job) =>
        isRoutine || db.isReadOnly ? state === 'running' : state !== 'finished';
      return jobs
        .list(db)
        .map(({ job }) => job)
        .filter(isListed);
    },
    'job.wait': ({ id }, { db, signal }) => jobs.wait(db, id, signal),
    'job.cancel': async ({ id }, { db, signal }) => {
      await jobs.cancel(db, id, signal);
      return null;
    },
    'job.resume': async ({ id, changes }, { db }) => {
      const { job, checkpoint } = jobs.list(db).find(({ job }) => job.id === id) ?? {};
      const [, load] = Object.entries(resumers).find(([kind]) => kind === job?.kind) ?? [];
      if (load && checkpoint) return (await load())(db, checkpoint, changes);
      throw new ConcordError('not-found', 'That job cannot be resumed. Start it again.');
    },
  };
}
