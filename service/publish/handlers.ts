import { fileJob } from '../jobs/job-spec.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';

export function publishHandlers(jobs: JobRunner): FeatureHandlers<'publish'> {
  return {
    'publish.preview': (params, { db, signal }) =>
      runTask('publish.preview', params, { db, signal }),
    'publish.write': ({ study, ...params }, { db, signal }) => {
      const spec = fileJob('publish', 'Bundle', params.path, signal);
      return jobs.run(db, spec, (job) => runTask('publish.write', params, { db, ...job.control }));
    },
  };
}
