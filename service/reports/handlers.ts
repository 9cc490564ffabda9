import { randomUUID } from 'node:crypto';
import { fileJob } from '../jobs/job-spec.ts';
import type { JobRunner, JobWork } from '../jobs/runner.ts';
import { saveRecalibration } from '../judges/save-recalibration.ts';
import type { Call, FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';

export function reportHandlers(jobs: JobRunner): FeatureHandlers<'report'> {
  /** Each caller needs the result for itself, so no two reports count as the same work. */
  const asJob = <Result>({ db, signal }: Call, work: JobWork<Result>) =>
    jobs.run(
      db,
      { kind: 'report', key: randomUUID(), title: 'Report', isRoutine: true, signal },
      work,
    );

  return {
    'report.page': (params, call) =>
      asJob(call, (job) => runTask('report.page', params, { db: call.db, ...job.control })),
    'report.methods': (params, call) =>
      asJob(call, (job) => runTask('report.methods', params, { db: call.db, ...job.control })),
    'report.build': (params, call) =>
      asJob(call, (job) => runTask('report.build', params, { db: call.db, ...job.control })),
    'report.export': (params, { db, signal }) =>
      jobs.run(db, fileJob('report', 'Report', params.path, signal), (job) =>
        runTask('report.export', params, { db, ...job.control }),
      ),
    'report.facets': (_, { db, signal }) => runTask('report.facets', null, { db, signal }),
    'report.saveRecalibration': async (params, { db, signal }) =>
      saveRecalibration(db, params, await runTask('report.recalibrate', params, { db, signal })),
  };
}
