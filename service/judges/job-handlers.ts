import { judgeTallySchema } from '../../core/judges/job.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { Models } from '../models/models.ts';
import type { Handlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';
import { judgeJobs } from './judge-job.ts';
import { withHosts } from './readiness.ts';
import { resolveScope } from './scope.ts';

type JobMethod = `judge.${'jobs' | 'plan' | 'start'}`;

export function judgeJobHandlers(jobs: JobRunner, models: Models): Handlers<JobMethod> {
  return {
    'judge.jobs': (_, { db }) =>
      jobs.list(db).flatMap(({ job, checkpoint }) => {
        const tally = judgeTallySchema.safeParse(checkpoint).data;
        return job.kind === 'judge' && tally ? { ...job, ...tally } : [];
      }),
    'judge.plan': async ({ study, scope, ...ref }, call) => {
      const request = { ref, scope: await resolveScope(scope, call) };
      return withHosts(models.hosts, await runTask('judge.plan', request, call));
    },
    'judge.start': async ({ study, scope, limits, ...ref }, call) =>
      judgeJobs(jobs, models).start(call.db, ref, await resolveScope(scope, call), limits),
  };
}
