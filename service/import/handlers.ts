import { randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { ConcordError } from '../../core/util/errors.ts';
import { listImports, removeImport } from '../../db/import/imports.ts';
import { previewRemoval } from '../../db/import/removal.ts';
import { compactIfQuick } from '../../db/sqlite/erase.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { ImportJob } from './import-job.ts';
import { sampleLogs } from './readers/preview-logs.ts';
import { previewTable } from './readers/preview-table.ts';
import { knownQuestions } from './study-questions.ts';

const PROGRESS_INTERVAL_MS = 150;

export function importHandlers(studies: OpenStudies): FeatureHandlers<'import'> {
  const jobs = new Map<string, ImportJob>();
  studies.addUser({
    async release(path) {
      for (const job of jobs.values()) if (job.study === path) await job.cancel();
    },
  });

  function find(id: string): ImportJob {
    const job = jobs.get(id);
    if (job) return job;
    throw new ConcordError(
      'not-found',
      'The import was interrupted. What it had stored is safe; import the same files to finish.',
    );
  }

  return {
    'import.survey': ({ paths, options }, { db }) => sampleLogs(paths, options, knownQuestions(db)),
    'import.preview': ({ path, options }, { db }) =>
      previewTable(path, options, knownQuestions(db)),
    'import.start': ({ paths, options }, { db }) => {
      const job = randomUUID();
      jobs.set(job, new ImportJob(db, paths, options));
      return { job };
    },
    'import.status': async ({ job: id }) => {
      const job = find(id);
      await Promise.race([job.ended, pause(PROGRESS_INTERVAL_MS, null, { ref: false })]);
      return job.status;
    },
    'import.list': (_, { db }) => listImports(db),
    'import.previewRemoval': ({ key }, { db }) => previewRemoval(db, key),
    'import.remove': ({ key }, { db }) => {
      if (
        [...jobs.values()].some((job) => job.study === db.path && job.status.state === 'running')
      ) {
        throw new ConcordError('busy', 'An import is running. Wait for it, or cancel it, first.');
      }
      return { ...removeImport(db, key), isCompacted: compactIfQuick(db) };
    },
    'import.cancel': async ({ job }) => {
      await find(job).cancel();
      return null;
    },
  };
}
