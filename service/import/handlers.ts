import { ConcordError } from '../../core/util/errors.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';
import { startImport } from './import-job.ts';
import { previewRemoval, removeInSteps } from './remove-import.ts';

export function importHandlers(jobs: JobRunner): FeatureHandlers<'import'> {
  return {
    'import.survey': (params, { db, signal }) =>
      runTask('import.surveyLogs', params, { db, signal }),
    'import.preview': (params, { db, signal }) =>
      runTask('import.surveyTable', params, { db, signal }),
    'import.start': ({ paths, options }, { db }) => startImport(jobs, db, paths, options),
    'import.list': (_, { db, signal }) => runTask('import.list', null, { db, signal }),
    'import.previewRemoval': ({ key }, { db, signal }) => previewRemoval(db, key, { signal }),
    'import.remove': async ({ key }, { db, signal }) => {
      if (jobs.isRunning(db, 'import')) {
        throw new ConcordError('busy', 'An import is running. Wait for it, or cancel it, first.');
      }
      const spec = { kind: 'removal', key: 'import', title: 'Removal of an import', signal };
      return jobs.run(db, spec, (job) =>
        removeInSteps(db, key, job.control, () => jobs.forgetText(db)),
      );
    },
  };
}
