import { selectForRater } from '../access/selection-exposures.ts';
import { saveRecalibration } from '../judges/save-recalibration.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import { runTask } from '../runtime/pool.ts';

export const reportHandlers: FeatureHandlers<'report'> = {
  'report.page': (params, { db, signal }) => runTask('report.page', params, { db, signal }),
  'report.methods': (params, { db, signal }) => runTask('report.methods', params, { db, signal }),
  'report.build': (params, { db, signal }) => runTask('report.build', params, { db, signal }),
  'report.export': (params, { db, signal }) => runTask('report.export', params, { db, signal }),
  'report.facets': (_, { db, signal }) => runTask('report.facets', null, { db, signal }),
  'report.select': (params, { db, signal }) =>
    selectForRater(db, params, () => runTask('report.select', params, { db, signal })),
  'report.saveRecalibration': async (params, { db, signal }) =>
    saveRecalibration(db, params, await runTask('report.recalibrate', params, { db, signal })),
};
