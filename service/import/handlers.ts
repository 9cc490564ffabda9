import type { JobRunner } from '../jobs/runner.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';
import { startImport } from './import-job.ts';
import { previewRemoval, runRemoval } from './remove-import.ts';

export function importHandlers(jobs: JobRunner): FeatureHandlers<'import'> {
  return {
    'import.survey': (params, { db, signal }) =>
      runTask('import.surveyLogs', params, { db, signal }),
    'import.preview': (params, { db, signal }) =>
      runTask('import.surveyTable', params, { db, signal }),
    'import.start': ({ paths, options }, { db }) => startImport(jobs, db, paths, options),
    'import.list': (_, { db, signal }) => runTask('import.list', null, { db, signal }),
    'import.previewRemoval': ({ key }, { db, signal }) => previewRemoval(db, key, { signal }),
    'import.remove': ({ key }, { db, signal }) => runRemoval(jobs, db, key, signal),
  };
}
