import { judgeTallySchema } from '../../core/judges/job.ts';
import { countRetriable } from '../../db/judges/items.ts';
import { countVerdicts, listSavedJudges } from '../../db/judges/judges.ts';
import { summarizeSplit } from '../../db/judges/split.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { Handlers } from '../runtime/dispatcher.ts';
import type { Hosts } from './hosts.ts';
import { judgeJobs } from './judge-job.ts';
import { planJob } from './plan.ts';
import type { Fetch } from './post.ts';

type JobMethod = `judge.${'list' | 'jobs' | 'plan' | 'start'}`;

export function judgeJobHandlers(jobs: JobRunner, hosts: Hosts, fetch: Fetch): Handlers<JobMethod> {
  return {
    'judge.list': (_, { db }) => ({
      versions: listSavedJudges(db).map(({ rubric, examples, ...saved }) => ({
        ...saved,
        ...countVerdicts(db, saved),
        retriable: countRetriable(db, saved),
      })),
      split: summarizeSplit(db),
    }),
    'judge.jobs': (_, { db }) =>
      jobs.list(db).flatMap(({ job, checkpoint }) => {
        const tally = judgeTallySchema.safeParse(checkpoint).data;
        return job.kind === 'judge' && tally ? { ...job, ...tally } : [];
      }),
    'judge.plan': ({ study, scope, ...ref }, { db }) => planJob(db, hosts, ref, scope),
    'judge.start': ({ study, scope, limits, ...ref }, { db }) =>
      judgeJobs(jobs, hosts, fetch).start(db, ref, scope, limits),
  };
}
