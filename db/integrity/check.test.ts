import { readFileSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { overwrite, ruinTable, studyAtWork } from '../../service/backups/test-support.ts';
import { indexMore } from '../query/search.ts';
import { openStudyFile } from '../sqlite/open.ts';
import { checkStudyFile, repairStudy } from './check.ts';

async function indexedStudy() {
  const { call, study, files } = await studyAtWork();
  await call('study.close', { study });
  const db = await openStudyFile(study);
  indexMore(db, Number.POSITIVE_INFINITY);
  return { study, db, files };
}

const failuresIn = (study: string) =>
  checkStudyFile(study).checks.filter(({ state }) => state === 'failed');

test('a sound study passes every check, and is left as it was', async () => {
  const { study, db, files } = await indexedStudy();
  db.close();
  const bytes = readFileSync(study);
  expect(checkStudyFile(study).checks.map(({ state }) => state)).toEqual(Array(5).fill('passed'));
  expect([readFileSync(study).equals(bytes), files()]).toEqual([true, ['Test.concord']]);
});

test.each([
  [
    'labelStates',
    `UPDATE label_states SET ratings = replace(ratings, 'safe', 'unsafe')`,
    'ada on 1',
  ],
  ['labelStates', 'DELETE FROM label_states', 'ada on 1'],
  ['searchIndex', 'DELETE FROM search_index WHERE rowid = 2', 'lacks 1'],
  ['searchIndex', `INSERT INTO search_index (rowid, words) VALUES (99, 'x')`, '1 trajectory too'],
])('%s fails after %s, until it is repaired', async (name, change, fault) => {
  const { study, db } = await indexedStudy();
  db.script(change);
  expect(failuresIn(study)).toMatchObject([{ name, faults: [expect.stringContaining(fault)] }]);
  repairStudy(db);
  db.close();
  expect(failuresIn(study)).toEqual([]);
});

test('a record whose trajectory is missing is found', async () => {
  const { study, db } = await indexedStudy();
  db.script(`PRAGMA foreign_keys = OFF; INSERT INTO tags VALUES (99, 'ada', 'odd')`);
  db.close();
  expect(failuresIn(study)).toMatchObject([{ faults: ['1 row of tags with no row in items'] }]);
});

test.each([
  ['a ruined table', (study) => ruinTable(study, 'label_events')],
  ['a ruined schema', (study) => overwrite(study, 100, 2000)],
  ['a ruined page size', (study) => overwrite(study, 16, 2)],
  ['half a file', (study) => truncateSync(study, 100_000)],
])('%s fails the first check', async (_what, damage) => {
  const { study, db } = await indexedStudy();
  db.close();
  damage(study);
  expect(failuresIn(study)).toMatchObject([{ name: 'integrity' }]);
});
