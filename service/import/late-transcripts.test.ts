import { expect, test } from 'vitest';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { logs, newStudy, safety } from '../test-support.ts';
import { readBatches } from './batches.ts';
import { EntryWriter } from './entry-writer.ts';
import { fileOf, jsonLines } from './readers/test-support.ts';
import { knownQuestions } from './study-questions.ts';

const SPLIT = [
  { item: 't1', rater: 'a', label: 'unsafe' },
  { item: 't1', rater: 'b', label: 'safe' },
];

test('a draft decision on a rated item moves to its transcript', async () => {
  const { importRecords, call, study, as } = await newStudy();
  const { who } = as('lead');
  await importRecords(SPLIT);
  const content = { answers: safety('unsafe'), note: 'Half written' };
  await call('review.saveDraft', { ...who, item: 't1', content });

  await importRecords(logs(1));
  expect(await call('study.get', { study })).toMatchObject({ trajectories: 1, looseItems: 0 });
  const { item } = await call('review.move', { ...who, to: 'unsettled' });
  expect(item).toMatchObject({ hasTranscript: true, own: { draft: content } });
});

test.each([0, 1])(
  'a label that came by id and again in its log is one label, and outlasts import %i',
  async (removed) => {
    const elsewhere = await newStudy();
    await elsewhere.importRecords(logs(1));
    const item = await elsewhere.as('a').current();

    const { importRecords, importPaths, call, study } = await newStudy();
    await importRecords([{ item, rater: 'a', label: 'unsafe' }]);
    const labelled = fileOf(jsonLines([{ ...logs(1)[0], a: 'unsafe' }]), 'logs.jsonl');
    await importPaths([labelled], { raters: ['a'] });
    const raters = [{ name: 'a', labels: 1, decisions: 0, conflicts: 0 }];
    expect(await call('study.get', { study })).toMatchObject({ looseItems: 0, raters });

    const imports = await call('import.list', { study });
    expect(imports).toHaveLength(2);
    await call('import.remove', { study, key: imports[removed].key });
    expect(await call('study.get', { study })).toMatchObject({ raters });
  },
);

test('importing again joins the ratings that an interrupted import left apart', async () => {
  const { importRecords, importPaths, call, study } = await newStudy();
  await importRecords(SPLIT);
  const paths = [fileOf(jsonLines(logs(1)), 'logs.jsonl')];
  const db = await openStudyFile(study);
  const writer = new EntryWriter(db, 'interrupted', {});
  for await (const batch of readBatches({ paths, options: {}, known: knownQuestions(db) })) {
    writer.write(batch.filter((entry) => entry.kind !== 'progress'));
  }
  db.close();

  expect(await importPaths(paths)).toMatchObject({ imported: 0, duplicates: 1 });
  expect(await call('study.get', { study })).toMatchObject({ trajectories: 1, looseItems: 0 });
});
