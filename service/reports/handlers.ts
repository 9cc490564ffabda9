import type { Connection } from '../../db/sqlite/connection.ts';
import { selectForRater } from '../access/selection-exposures.ts';
import { saveRecalibration } from '../judges/save-recalibration.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { ReportThread } from './report-thread.ts';

export function reportHandlers(studies: OpenStudies): FeatureHandlers<'report'> {
  const threads = new Map<string, ReportThread>();
  studies.addUser({
    release: async (path) => {
      const thread = threads.get(path);
      threads.delete(path);
      await thread?.stop();
    },
  });

  function threadOf({ path }: Connection): ReportThread {
    const thread = threads.get(path) ?? new ReportThread(path);
    threads.set(path, thread);
    return thread;
  }

  return {
    'report.build': (params, { db }) => threadOf(db).run('build', params, params.sender),
    'report.select': (params, { db }) =>
      selectForRater(db, params, () => threadOf(db).run('select', params)),
    'report.facets': (params, { db }) => threadOf(db).run('facets', params),
    'report.export': (params, { db }) => threadOf(db).run('export', params),
    'report.saveRecalibration': async (params, { db }) => {
      const settings = await threadOf(db).run('recalibrate', params);
      return saveRecalibration(db, params, settings);
    },
  };
}
