import { selectForRater } from '../access/selection-exposures.ts';
import type { FeatureHandlers } from '../runtime/dispatcher.ts';
import type { OpenStudies } from '../runtime/open-studies.ts';
import { storeDerivedJudge } from './derived-judge.ts';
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

  /** Opening the study first has it checked and migrated before the worker reads it. */
  async function threadOf(study: string): Promise<ReportThread> {
    const { path } = await studies.get(study);
    const thread = threads.get(path) ?? new ReportThread(path);
    threads.set(path, thread);
    return thread;
  }

  return {
    'report.build': async (params) =>
      (await threadOf(params.study)).run('build', params, params.sender),
    'report.select': async (params) =>
      selectForRater(await studies.get(params.study), params, async () =>
        (await threadOf(params.study)).run('select', params),
      ),
    'report.facets': async (params) => (await threadOf(params.study)).run('facets', params),
    'report.export': async (params) => (await threadOf(params.study)).run('export', params),
    'report.saveRecalibration': async (params) => {
      const derived = await (await threadOf(params.study)).run('recalibrate', params);
      return storeDerivedJudge(await studies.get(params.study), derived);
    },
  };
}
