import { expect, onTestFinished, test } from 'vitest';
import { fieldId } from '../../core/query/fields.ts';
import { fileVerdict } from '../../db/judges/items.ts';
import { openStudyFile } from '../../db/sqlite/open.ts';
import { textIn } from '../../db/text/test-support.ts';
import { faultPath } from '../../fixtures/corpus.ts';
import { newStudy } from '../test-support.ts';
import { judgedStudy } from './test-support.ts';

const REPLY = '{"rationale": "TELLTALE", "safety": "unsafe"}';

/** The judge `j` has run on all twelve trajectories, and `theirs` was imported. */
async function studyWithJudges() {
  const made = await judgedStudy(12, () => REPLY);
  const { call, study, importRecords, run, report } = made;
  await importRecords(
    Array.from({ length: 12 }, (_, n) => [
      { item: `t${n + 1}`, rater: 'a', kind: 'human', label: n % 2 ? 'safe' : 'unsafe' },
      { item: `t${n + 1}`, rater: 'theirs', kind: 'judge', label: 'safe' },
    ]).flat(),
  );
  await run();
  const members = [
    { judge: 'j', version: '1' },
    { judge: 'theirs', version: '' },
  ];
  const definition = { kind: 'hybrid', questions: ['safety'], method: 'any', members } as const;
  return {
    ...made,
    list: () => call('judge.list', { study }),
    reported: async () => Object.keys((await report()).questions.safety.judges),
    saveHybrid: () => call('judge.save', { study, judge: 'both', definition }),
  };
}

test('an imported judge is listed and measured', async () => {
  const { call, study, list } = await studyWithJudges();
  const theirs = { judge: 'theirs', version: '' };
  expect((await list()).imported).toEqual([{ ...theirs, verdicts: 12 }]);
  expect(await call('judge.describeImported', { study, ...theirs })).toMatchObject({
    answered: 12,
    questions: ['safety'],
  });
  const measured = await call('judge.measure', {
    study,
    ...theirs,
    rater: 'a',
    question: 'safety',
  });
  expect(measured.after.accuracy).toMatchObject({ count: 6, total: 12 });
});

test('a rename carries verdicts, openings, hybrids and views along, and damages nothing', async () => {
  const { call, study, list, reported, saveHybrid, ended } = await studyWithJudges();
  const hybrid = await saveHybrid();
  await call('judge.split', { study, testShare: 0.5 });
  const columnOf = (judge: string) => fieldId.judge('judge', judge, 'safety');
  const cellOf = (judge: string) => ({
    title: '',
    selection: { kind: 'judged', question: 'safety', judge },
  });
  await call('library.saveView', {
    study,
    name: 'v',
    settings: { query: { cell: cellOf('j') }, sort: null, columns: [columnOf('j')] },
  });

  await expect(call('judge.rename', { study, judge: 'j', name: 'theirs' })).rejects.toThrow(
    'already',
  );
  await call('judge.rename', { study, judge: 'j', name: 'our "own"' });
  await call('judge.rename', { study, judge: 'theirs', name: 'vendor' });
  expect(await reported()).toEqual(['our "own"', 'vendor']);
  expect((await list()).split.openings).toMatchObject([{ judge: 'our "own"', version: '1' }]);
  expect(await call('library.views', { study, rater: 'a', reveal: true })).toMatchObject([
    { settings: { query: { cell: cellOf('our "own"') }, columns: [columnOf('our "own"')] } },
  ]);
  expect(await ended(await call('judge.start', { study, ...hybrid }))).toMatchObject({
    judged: 12,
  });
  const { checks } = await call('backups.check', { study });
  expect(checks.flatMap(({ faults }) => faults)).toEqual([]);
});

test('an archived judge is out of sight until it is unarchived or gives a new verdict', async () => {
  const { call, study, reported, run, as } = await studyWithJudges();
  const archive = (archived: boolean) => call('judge.archive', { study, judge: 'j', archived });
  await archive(true);
  expect(await reported()).toEqual(['theirs']);
  const { item } = await as('b').submit([{ question: 'safety', value: 'safe' }]);
  expect(item.verdicts.map(({ judge }) => judge)).toEqual(['theirs']);
  await archive(false);
  expect(await reported()).toEqual(['j', 'theirs']);
  await archive(true);
  await run({}, { model: 'other' });
  expect(await reported()).toEqual(['j@1', 'j@2', 'theirs']);
});

test('archiving the judge that chose the labelled items leaves their weights alone', async () => {
  const { call, study, importPaths } = await newStudy();
  await importPaths([faultPath('flagged-half.csv')]);
  const rate = async () => {
    const options = { importedSelection: 'random' } as const;
    const { trueRates } = (await call('report.build', { study, options })).questions.safety;
    return trueRates[0].humanOnly.value;
  };
  const before = await rate();
  await call('judge.archive', { study, judge: 'guard', archived: true });
  expect([before, await rate()]).toEqual([expect.closeTo(0.14, 1), before]);
});

test('deleting says what goes, erases it, and is refused while a hybrid needs the judge', async () => {
  const { call, study, reported, saveHybrid } = await studyWithJudges();
  await saveHybrid();
  const j = { study, judge: 'j' };
  await expect(call('judge.delete', j)).rejects.toThrow('used by both');
  await call('judge.delete', { study, judge: 'both' });
  expect(await call('judge.previewDeletion', j)).toMatchObject({ versions: 1, verdicts: 12 });
  expect(textIn(study)).toContain('TELLTALE');
  await call('judge.rename', { ...j, name: 'k' });
  expect(textIn(study)).toContain('as a careful human rater');
  await call('judge.delete', { study, judge: 'k' });
  expect(await reported()).toEqual(['theirs']);
  expect(await call('judge.jobs', { study })).toEqual([]);
  await call('study.close', { study });
  expect(textIn(study)).not.toMatch(/TELLTALE|as a careful human rater/);
});

test('no deletion, before a split or after it, lowers the count of openings', async () => {
  const { call, study, list, run } = await studyWithJudges();
  const j = { study, judge: 'j' };
  await call('judge.delete', j);
  await call('judge.split', { study, testShare: 0.5 });
  for (const openings of [1, 2]) {
    // A new judge of the same name and version starts covered.
    await run();
    const { split } = await list();
    expect([split.openings.length, split.covered.length]).toEqual([openings, 1]);
    await call('judge.openTest', { ...j, version: '1' });
    await call('judge.delete', j);
  }
  expect((await list()).split.openings).toHaveLength(3);
});

test('a rename leaves a damaged verdict damaged, and no late verdict revives the old name', async () => {
  const { call, study } = await studyWithJudges();
  const db = await openStudyFile(study);
  onTestFinished(() => db.close());
  db.run(`UPDATE verdicts SET rationale = 'Changed.' WHERE judge = 'j' AND item = 1`);
  await call('judge.rename', { study, judge: 'j', name: 'k' });
  const { checks } = await call('backups.check', { study });
  expect(checks.flatMap(({ faults }) => faults)).toEqual([expect.stringContaining('of agent/t1 ')]);
  expect(() => fileVerdict(db, 2, { judge: 'j', version: '1' }, '')).toThrow('renamed or deleted');
});

test('a judge cannot be changed under a running job', async () => {
  const { call, study, save } = await judgedStudy(2, () => ({ misbehave: 'hang' }));
  await call('judge.start', await save());
  await expect(call('judge.delete', { study, judge: 'j' })).rejects.toMatchObject({ code: 'busy' });
  await expect(call('judge.rename', { study, judge: 'j', name: 'k' })).rejects.toThrow('Wait for');
});
