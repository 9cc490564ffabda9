import { hasRole } from '../../core/contract/caller.ts';
import type { Job } from '../../core/jobs/job.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { authorize } from '../access/authorize.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { Resumer } from './job-spec.ts';
import type { JobRunner } from './runner.ts';

/** Loads the code of each kind of job that stores a checkpoint, by where that kind is recorded. */
type Resumers = Record<'inHome' | 'inStudy', Record<string, () => Promise<Resumer>>>;

export function jobHandlers(jobs: JobRunner, resumers: Resumers): FeatureHandlers<'job'> {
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
    'job.resume': async ({ id, changes }, { db, caller }) => {
      const { job, checkpoint, isInStudy } = jobs.list(db).find(({ job }) => job.id === id) ?? {};
      // An import's checkpoint names this computer's files, so a study from elsewhere cannot bring one.
      const known = isInStudy ? resumers.inStudy : resumers.inHome;
      if (job && !isInStudy) authorize({ role: 'owner' }, caller);
      const [, load] = Object.entries(known).find(([kind]) => kind === job?.kind) ?? [];
      if (load && checkpoint) return (await load())(db, checkpoint, changes);
      throw new ConcordError('not-found', 'That job cannot be resumed. Start it again.');
    },
  };
}
