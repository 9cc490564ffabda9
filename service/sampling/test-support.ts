import type { Params } from '../../core/contract/index.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { logs, newStudy, safety } from '../test-support.ts';

interface Row {
  plan: string;
  task: string;
}

/** A study of these trajectories, with ways to plan, to label and to see what was written. */
export async function studyOf(records: unknown[] = logs(20)) {
  const made = await newStudy();
  const { call, study } = made;
  await made.importRecords(records);

  async function rows<Read>(sql: string): Promise<Read[]> {
    const db = await openStudyFile(study);
    const all = db.all<Read>(sql);
    db.close();
    return all;
  }
  const named = 'JOIN items ON key = item JOIN queues ON queues.id = queue WHERE planned';

  return {
    ...made,
    plan: (planRequest: Partial<Params<'plan.create'>> = {}) =>
      call('plan.create', { study, raters: ['a', 'b', 'c'], ...planRequest }),
    members: () =>
      rows<Row & { probability: number | null; stratum: string | null }>(
        `SELECT name AS plan, task, probability, stratum FROM queue_items ${named} ORDER BY 1, 2`,
      ),
    turns: () =>
      rows<Row & { rater: string; role: string }>(
        `SELECT name AS plan, task, rater, role FROM assignments ${named} ORDER BY 1, rater, position`,
      ),
    /** Labels what the rater is served, up to `count` items, and returns their tasks. */
    async work(rater: string, answer: (task: string) => string | null, count = Infinity) {
      const tasks: string[] = [];
      let { item } = await made.as(rater).queueView();
      while (item && tasks.length < count) {
        const { task } = item.trajectory;
        const content = { answers: safety(answer(task)) };
        const activeMs = 1000 * tasks.push(task);
        ({ item } = await call('label.submit', { study, rater, item: item.id, content, activeMs }));
        if (item?.own.state === 'labelled') ({ item } = await made.as(rater).next());
      }
      return tasks;
    },
  };
}

/** One row of a ratings table for each of `t1`, `t2` and so on. */
export function ratingsBy(rater: string, labels: string[], more: object = {}) {
  return labels.map((label, index) => ({ item: `t${index + 1}`, rater, label, ...more }));
}
