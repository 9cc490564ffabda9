import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';

export const queryHandlers: FeatureHandlers<'query'> = {
  'query.readFilters': ({ filters }, { db, signal }) =>
    runTask('query.readFilters', filters, { db, signal }),
};
