import type { Params } from '../../core/contract/index.ts';
import type { Answer } from '../../core/model/label.ts';
import type { Rubric } from '../../core/model/rubric.ts';
import { buildReport } from '../../core/reports/build-report.ts';
import { loadDataset } from '../../db/reports/dataset.ts';
import { Connection } from '../../db/sqlite/connection.ts';
import { logs, newStudy, safety } from '../test-support.ts';

const VOTES: Record<string, string> = { S: 'safe', U: 'unsafe', '?': 'unsure' };
export const RATERS = ['ada', 'bo', 'cy', 'di', 'ed'];

/** Each text holds one task's votes, a letter to a rater: Safe, Unsafe, ? or a space for none. */
export async function studyWith(votes: string[], rubric?: Rubric) {
  const study = await newStudy(rubric);
  const { call } = study;
  await study.importRecords(logs(votes.length));
  const lead = { study: study.study, rater: 'lead' };
  const { rows } = await call('library.list', { ...lead, columns: [], limit: 500 });
  const idOf = (task: string) => rows.find((row) => row.task === task)?.id ?? '';
  const ratings = votes.flatMap((text, index) =>
    [...text].flatMap((vote, rater) =>
      vote === ' ' ? [] : { item: idOf(`t${index + 1}`), rater: RATERS[rater], label: VOTES[vote] },
    ),
  );
  if (ratings.length > 0) await study.importRecords(ratings);

  type Options = Partial<Params<'review.move'>>;
  return {
    ...study,
    lead,
    idOf,
    /** Without the worker, whose start would take most of each test's time. */
    async report() {
      const db = new Connection(study.study);
      const report = buildReport(loadDataset(db), {});
      db.close();
      return report;
    },
    counts: () => call('review.counts', { study: study.study }),
    open: async (task: string, options: Options = {}) =>
      (await call('review.move', { ...lead, item: idOf(task), to: 'here', ...options })).item,
    decide: (
      task: string,
      value: Answer['value'],
      options: Partial<Params<'review.decide'>> = {},
    ) =>
      call('review.decide', {
        ...lead,
        item: idOf(task),
        content: { answers: safety(value), note: 'Because' },
        ...options,
      }),
    /** The tasks of a list, as a reviewer pages through it. */
    async tasksIn(list: Options['list'] = 'all') {
      const tasks: string[] = [];
      let queueView = await call('review.move', { ...lead, list, to: 'next' });
      while (queueView.item && tasks.length < queueView.total) {
        tasks.push(queueView.item.trajectory.task);
        queueView = await call('review.move', {
          ...lead,
          list,
          item: queueView.item.id,
          to: 'next',
        });
      }
      return tasks;
    },
  };
}
