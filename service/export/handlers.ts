import { writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { JobRunner } from '../jobs/runner.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';
import { writeWhole } from './write-file.ts';

export function exportHandlers(jobs: JobRunner): FeatureHandlers<'export'> {
  return {
    'export.mapping': async ({ path, mapping }) => {
      await writeWhole(path, (file) => writeFile(file, `${JSON.stringify(mapping, null, 2)}\n`));
      return null;
    },
    'export.write': (params, { db, signal }) => {
      const { path } = params;
      const spec = {
        kind: 'export',
        key: resolve(path),
        title: `Export to ${basename(path)}`,
        signal,
      };
      return jobs.run(db, spec, (job) => runTask('export.write', params, { db, ...job.control }));
    },
  };
}
