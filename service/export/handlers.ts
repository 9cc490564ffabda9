import { writeFile } from 'node:fs/promises';
import { recordImpliedExposure } from '../../db/labels/implied-exposures.ts';
import { readAndRecord } from '../access/record-exposures.ts';
import { fileJob } from '../jobs/job-spec.ts';
import type { JobRunner } from '../jobs/runner.ts';
import { resolveQuery } from '../query/prepare.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';
import { writeWhole } from './write-file.ts';

export function exportHandlers(jobs: JobRunner): FeatureHandlers<'export'> {
  return {
    'export.mapping': async ({ path, mapping }) => {
      await writeWhole(path, (file) => writeFile(file, `${JSON.stringify(mapping, null, 2)}\n`));
      return null;
    },
    'export.write': async (params, { db, signal }) => {
      const { path, query, rater = null, reveal } = params;
      const { keys, reveals } = await resolveQuery({ query, rater, reveal }, { db, signal });
      if (rater !== null) {
        await readAndRecord(db, () => recordImpliedExposure(db, rater, [...keys], reveals));
      }
      const spec = fileJob('export', 'Export to', path, signal);
      return jobs.run(db, spec, (job) =>
        runTask('export.write', { ...params, keys }, { db, ...job.control }),
      );
    },
  };
}
