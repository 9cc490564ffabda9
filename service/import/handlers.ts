import { ConcordError } from '../../core/util/errors.ts';
import { listImports, removeImport } from '../../db/import/imports.ts';
import { previewRemoval } from '../../db/import/removal.ts';
import { compactIfQuick } from '../../db/sqlite/erase.ts';
import type { JobRunner } from '../jobs/runner.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { startImport } from './import-job.ts';
import { sampleLogs } from './readers/preview-logs.ts';
import { previewTable } from './readers/preview-table.ts';
import { knownQuestions } from './study-questions.ts';

export function importHandlers(jobs: JobRunner): FeatureHandlers<'import'> {
  return {
    'import.survey': ({ paths, options }, { db }) => sampleLogs(paths, options, knownQuestions(db)),
    'import.preview': ({ path, options }, { db }) =>
      previewTable(path, options, knownQuestions(db)),
    'import.start': ({ paths, options }, { db }) => startImport(jobs, db, paths, options),
    'import.list': (_, { db }) => listImports(db),
    'import.previewRemoval': ({ key }, { db }) => previewRemoval(db, key),
    'import.remove': ({ key }, { db }) => {
      if (jobs.list(db).some(({ job }) => job.kind === 'import' && job.state === 'running')) {
        throw new ConcordError('busy', 'An import is running. Wait for it, or cancel it, first.');
      }
      const removal = removeImport(db, key);
      jobs.forgetText(db);
      return { ...removal, isCompacted: compactIfQuick(db) };
    },
  };
}
