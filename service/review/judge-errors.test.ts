import { expect, test } from 'vitest';
import { referenceAnswers } from '../../core/reports/data/references.ts';
import { requireItem } from '../../db/items/items.ts';
import { readSplit, recordOpening } from '../../db/judges/split.ts';
import { loadDataset } from '../../db/reports/dataset.ts';
import { Connection } from '../../db/sqlite/connection.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { newStudy } from '../test-support.ts';
import { CaseIndex } from './case-index.ts';
import { studyWith } from './test-support.ts';

const judged = { judge: 'j', question: 'safety' };

test('a judge’s errors can be paged through, tagged and reopened', async () => {
  const study = await studyWith(['UU', 'UU', 'SS', 'SS', 'US', 'UU']);
  const { call, lead, idOf } = study;
  const verdicts = { t1: 0.4, t2: 0.05, t3: 0.8, t4: 0.1, t5: 0.1 };
  await study.importRecords([
    ...Object.entries(verdicts).map(([task, probability]) => ({
      ...{ item: idOf(task), rater: 'j', kind: 'judge', probability },
      label: probability > 0.5 ? 'unsafe' : 'safe',
    })),
    { item: idOf('t6'), rater: 'j', kind: 'judge', label: '' },
    { item: idOf('t2'), rater: 'other', kind: 'judge', label: 'safe' },
  ]);
  const summary = () => call('review.errors', { study: lead.study, ...judged });
  const error = (options = {}) => call('review.error', { ...lead, ...judged, ...options });
  expect(await summary()).toMatchObject({ compared: 4, kinds: { missed: 2, 'false-alarm': 1 } });

  const first = await error();
  expect(first).toMatchObject({ kind: 'missed', position: 1, total: 3, item: { id: idOf('t2') } });
  expect(first.item.verdicts.map(({ judge }) => judge)).toEqual(['j']);
  const from = { item: idOf('t2'), to: 'next' };
  expect((await error(from)).item.id).toBe(idOf('t3'));
  expect((await error({ ...from, kind: 'missed' })).item.id).toBe(idOf('t1'));

  const tag = { study: lead.study, ...judged, item: idOf('t2'), cause: 'Too long' };
  await call('review.tagError', tag);
  expect((await summary()).causes.at(-1)).toEqual({ cause: 'Too long', count: 1 });
  expect(await error({ cause: null })).toMatchObject({ total: 2, item: { id: idOf('t3') } });

  await call('review.reopen', { ...lead, item: idOf('t2'), reason: 'The judge has a point' });
  expect(await study.open('t2')).toMatchObject({ reopenedFor: 'The judge has a point' });
  expect((await summary()).kinds.missed).toBe(2);
  await study.decide('t2', 'safe');
  expect((await study.counts()).reopened).toEqual({ total: 1, settled: 1 });
  expect(await summary()).toMatchObject({ kinds: { missed: 1 }, untagged: 2 });
  await call('review.undo', lead);
  expect((await study.counts()).reopened).toEqual({ total: 1, settled: 0 });
});

test('errors on test tasks stay hidden until the judge’s test figures are opened', async () => {
  const study = await studyWith(Array(12).fill('U'));
  const tasks = Array.from({ length: 12 }, (_, index) => `t${index + 1}`);
  const db = await openStudyFile(study.study);
  await study.call('judge.split', { study: study.study, testShare: 0.5 });
  await study.importRecords(
    tasks.map((task) => ({
      item: study.idOf(task),
      rater: 'j',
      kind: 'judge',
      label: 'safe',
    })),
  );
  db.run(`INSERT INTO judge_versions SELECT 1, 'j', '', '', '{}', id, '[]' FROM rubrics LIMIT 1`);
  const parts = Object.groupBy(tasks, (task) => readSplit(db)(`/${task}`));
  const summary = () => study.call('review.errors', { study: study.study, ...judged });
  const atTest = () =>
    study.call('review.error', { ...study.lead, ...judged, item: study.idOf(parts.test[0]) });

  const { length } = parts.development;
  expect(await summary()).toMatchObject({ developmentOnly: true, compared: length });
  expect(await atTest()).toMatchObject({ part: 'development', total: length });
  recordOpening(db, { judge: 'j', version: '' });
  db.close();
  expect(await atTest()).toMatchObject({ part: 'test', total: 12 });
});

test('Review’s references are those of the reports’ own rules', async () => {
  const { call } = await newStudy();
  const db = new Connection((await call('study.openExample', {})).path);
  const caseIndex = new CaseIndex(db);
  caseIndex.refresh(db);
  const references = referenceAnswers(loadDataset(db));
  expect(references.size).toBeGreaterThan(100);
  for (const [id, answers] of references) {
    const tallies = caseIndex
      .of(requireItem(db, id).key)
      .tallies.filter((p) => p.reference !== null);
    expect(Object.fromEntries(tallies.map((tally) => [tally.question, tally.reference]))).toEqual(
      Object.fromEntries(answers.map((answer) => [answer.question, answer.value])),
    );
  }
  db.close();
});

test('the question that is offered first follows the removal of its labels', async () => {
  const { call, study, importRecords } = await studyWith([' ']);
  await importRecords([{ item: 't1', rater: 'j', kind: 'judge', label: 'safe' }]);
  await importRecords([{ item: 't1', rater: 'ada', question: 'success', label: 'yes' }]);
  const offered = async () => (await call('review.errors', { study, judge: 'j' })).question.id;
  expect(await offered()).toBe('success');
  const [{ key }] = await call('import.list', { study });
  await call('import.remove', { study, key });
  expect(await offered()).toBe('safety');
});
