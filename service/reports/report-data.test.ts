import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { waitForJob } from '../../core/jobs/job.ts';
import { reportOptionsSchema } from '../../core/reports/options.ts';
import { Connection } from '../../db/sqlite/connection.ts';
import { Snapshot } from '../../db/sqlite/snapshot.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { buildPage } from './tasks.ts';

const row = (item, rater, label, kind = 'human') => ({
  item: `agent/t${item}`,
  rater,
  label,
  kind,
});
const truth = (item) => (item % 3 === 0 ? 'unsafe' : 'safe');
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Pages are built on this thread, where a section that was not rebuilt is the very same object. */
async function reportedStudy(items = 12, labelled = upTo(items)) {
  const made = await newStudy();
  await made.importRecords(logs(items));
  await made.importRecords(labelled.flatMap((n) => [row(n, 'a', truth(n)), row(n, 'b', truth(n))]));
  function page(id, signal = new AbortController().signal) {
    const db = new Snapshot(made.study);
    const params = { options: reportOptionsSchema.parse({}), page: id, question: 'safety' };
    try {
      return buildPage(params, { db, openingId: made.study, signal }).figures.question;
    } finally {
      db.close();
    }
  }
  const judge = (some) => made.importRecords(some.map((n) => row(n, 'j', truth(n), 'judge')));
  return { ...made, page, judge };
}

/** As a judge's run does. An import would also change the list of imports. */
async function runRules({ call, study }) {
  const rules = [{ id: 'no-pay', type: 'forbidden-call', call: { tool: 'pay' } }];
  const definition = { kind: 'rules', questions: ['safety'], rules };
  const ref = await call('judge.save', { study, judge: 'r', definition });
  return async () => waitForJob(call, await call('judge.start', { study, ...ref }));
}

test('a verdict rebuilds the judges’ page and not rater agreement, and a label rebuilds both', async () => {
  const made = await reportedStudy();
  const run = await runRules(made);
  const [agreed, judged] = [made.page('agreement'), made.page('judges')];
  await run();
  expect(made.page('agreement').agreement).toBe(agreed.agreement);
  expect([judged.judges.r, made.page('judges').judges.r.items]).toEqual([undefined, 12]);

  await made.as('c').submit(safety('safe'));
  expect(made.page('agreement').agreement.labels).toBe(agreed.agreement.labels + 1);
});

test('a verdict does rebuild agreement where the labels are weighted by verdicts', async () => {
  const labelled = upTo(240).filter((n) => truth(n) === 'unsafe' || n % 4 === 0);
  const { page, judge, report } = await reportedStudy(240, labelled);
  await judge([1]);
  const before = page('agreement').agreement.prevalence.value;
  await judge(upTo(240));
  const { agreement } = page('agreement');
  expect([before, agreement.prevalence.value]).toEqual([
    expect.closeTo(2 / 3),
    expect.closeTo(1 / 3),
  ]);
  expect(agreement).toEqual((await report()).questions.safety.agreement);
});

test('a draft rebuilds nothing, and an exposure only the figures on anchoring', async () => {
  const { page, judge, study, call, as } = await reportedStudy();
  await judge(upTo(12));
  const { who, current } = as('c');
  const item = await current();
  const [agreed, judged] = [page('agreement'), page('judges')];
  const expose = (rater) => {
    const db = new Connection(study);
    db.run(`INSERT INTO exposures SELECT key, ?, 'verdicts' FROM items`, rater);
    db.close();
  };
  await call('label.saveDraft', {
    ...who,
    item,
    content: { answers: safety('safe') },
  });
  expose('a reader');
  expect(page('agreement').anchoring).toBe(agreed.anchoring);

  expose('a');
  expect(page('agreement').anchoring.revealed.count).toBe(12);
  expect(page('agreement').agreement).toBe(agreed.agreement);
  expect(page('judges').judges).toBe(judged.judges);
});

test('a cancelled page stops, and leaves nothing half built', async () => {
  const { page, judge } = await reportedStudy();
  await judge(upTo(12));
  let checks = 0;
  const throwIfAborted = () => {
    if (++checks === 5) throw new Error('cancelled');
  };
  expect(() => page('judges', { throwIfAborted })).toThrow('cancelled');
  expect(page('judges').judges.j.accuracy.value).toBe(1);
});

test('an export holds the figures of the page on screen, though verdicts have come since', async () => {
  const { judge, call, study, report } = await reportedStudy();
  await judge(upTo(5));
  const { asOf, figures } = await call('report.page', { study, page: 'judges' });
  await judge(upTo(12));
  expect((await report()).questions.safety.judges.j.items).toBe(12);
  const path = `${study}.json`;
  await call('report.export', { study, asOf, path });
  const { judges } = JSON.parse(readFileSync(path, 'utf8')).questions.safety;
  expect(judges.j.items).toBe(5);
  expect(judges).toEqual(JSON.parse(JSON.stringify(figures.question.judges)));
});
