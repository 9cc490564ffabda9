import { writeFile } from 'node:fs/promises';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';
import { writeWhole } from './write-file.ts';

export const exportHandlers: FeatureHandlers<'export'> = {
  'export.mapping': async ({ path, mapping }) => {
    await writeWhole(path, (file) => writeFile(file, `${JSON.stringify(mapping, null, 2)}\n`));
    return null;
  },
  'export.write': (params, { db, signal }) => runTask('export.write', params, { db, signal }),
};
