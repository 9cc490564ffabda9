import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';

export const publishHandlers: FeatureHandlers<'publish'> = {
  'publish.preview': (params, { db, signal }) => runTask('publish.preview', params, { db, signal }),
  'publish.write': ({ study, ...params }, { db, signal }) =>
    runTask('publish.write', params, { db, signal }),
};
