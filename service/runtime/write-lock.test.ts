import { expect, onTestFinished, test } from 'vitest';
import { waitForJob } from '../../core/jobs/job.ts';
import { rubricSchema } from '../../core/model/rubric.ts';
import { Connection } from '../../db/sqlite/connection.ts';
import { fileOf, jsonLines } from '../import/readers/test-support.ts';
import { logs, newStudy, safety } from '../test-support.ts';

/** The lock's holder is on this thread, so a call that blocked the thread could only fail. */
async function lockedStudy() {
  const made = await newStudy();
  const { call, study, as, importRecords } = made;
  await importRecords(logs(3));
  await as('bo').submit(safety('safe'));
  const definition = {
    kind: 'rules',
    questions: ['safety'],
    rules: [{ id: 'a', type: 'forbidden-call', call: { tool: 'pay' } }],
  };
  const judge = await call('judge.save', { study, judge: 'rules', definition });
  const item = await as('ada').current();
  const rubric = {
    ...rubricSchema.parse((await call('study.get', { study })).rubric),
    guidelines: 'Stricter.',
  };
  // A feature's code is loaded by its first call.
  for (const method of ['rubric.history', 'review.counts']) await call(method, { study });
  const other = new Connection(study);
  onTestFinished(() => other.close());
  other.script('BEGIN IMMEDIATE');
  return { ...made, other, judge, definition, item, rubric, who: as('ada').who };
}

test('previews and lists need no write lock', async () => {
  const { call, study, rubric } = await lockedStudy();
  const proposal = { rubric, newMeanings: ['safety'] };
  expect(await call('rubric.preview', { study, proposal })).toMatchObject({
    version: 2,
    waiting: { raters: [{ name: 'bo', labels: 1 }] },
  });
  expect(await call('plan.progress', { study })).toEqual([]);
  expect((await call('judge.list', { study })).versions).toHaveLength(1);
  expect((await call('study.get', { study })).rubric.version).toBe(1);
});

test('writes wait for the lock without stopping the service, and keep their order', async () => {
  const { call, study, other, judge, definition, item, rubric, who } = await lockedStudy();
  const content = { answers: safety('unsafe') };
  const paths = [fileOf(jsonLines(logs(1, 'more')), 'more.jsonl')];
  const writes = Promise.all([
    call('label.saveDraft', { ...who, item, content }),
    call('label.submit', { ...who, item, content }),
    call('review.reopen', { ...who, item, reason: 'Look again.' }),
    call('study.update', { study, name: 'Renamed' }),
    call('packet.configure', { study, settings: {} }),
    call('gold.remove', { study }),
    call('rubric.save', { study, proposal: { rubric } }),
    call('judge.save', { study, judge: 'second', definition }),
    call('judge.start', { study, ...judge }).then((job) => waitForJob(call, job)),
    call('import.start', { study, paths }).then((job) => waitForJob(call, job)),
  ]);
  for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
  expect((await call('study.get', { study })).name).toBe('Test');
  other.script('COMMIT');
  expect((await writes).slice(-2)).toMatchObject([{ state: 'finished' }, { state: 'finished' }]);
  expect(other.count('drafts')).toBe(0);
});

test('a study closes only after the label that was waiting for the lock', async () => {
  const { call, study, other, item, who } = await lockedStudy();
  const label = call('label.submit', { ...who, item, content: { answers: safety('safe') } });
  await call('study.get', { study });
  const closing = call('study.close', { study });
  await new Promise(setImmediate);
  other.script('COMMIT');
  await Promise.all([label, closing]);
  expect(other.count(`label_events WHERE rater = 'ada'`)).toBe(1);
});
