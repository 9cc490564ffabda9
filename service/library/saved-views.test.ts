import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Connection } from '../../db/sqlite/connection.ts';
import { fileOf } from '../import/readers/test-support.ts';
import { newStudy } from '../test-support.ts';

const searching = (search) => ({ query: { search, where: {} }, sort: null, columns: null });

test.each([
  ['removed', null],
  ['saved over', searching('other')],
])('a view that was %s can be brought back', async (_, settings) => {
  const { call, study, as } = await newStudy();
  const view = { study, name: 'Refunds' };
  await call('library.saveView', { ...view, settings: searching('refund') });
  await call('library.saveView', { ...view, settings });
  await call('library.restoreView', view);
  expect(await call('library.views', as('a').who)).toEqual([
    { name: 'Refunds', settings: searching('refund') },
  ]);
  await expect(call('library.restoreView', view)).rejects.toThrow('cannot be brought back');
});

test('a view of format 3 comes through, with the field that has been renamed', async () => {
  const { call } = await newStudy();
  const released = join(import.meta.dirname, '../../fixtures/studies/format-3.concord');
  const study = fileOf(readFileSync(released), 'old.concord');
  const old = new Connection(study);
  const settings = JSON.stringify({
    filter: { search: 'standing', where: { standing: ['open', null], tag: ['standing'] } },
    sort: { field: 'standing', descending: true },
    columns: ['task', 'standing', 'run'],
  });
  old.run(`INSERT INTO saved_views VALUES ('To do', ?), ('Nonsense', '{"sort": 1}')`, settings);
  old.run(`INSERT INTO replaced_view VALUES ('Removed', ?)`, settings);
  old.close();

  await call('library.restoreView', { study, name: 'Removed' });
  const migrated = {
    query: { search: 'standing', where: { progress: ['open', null], tag: ['standing'] } },
    sort: { field: 'progress', descending: true },
    columns: ['task', 'progress', 'run'],
  };
  const views = await call('library.views', { study, rater: 'a' });
  expect(views.filter(({ name }) => ['Removed', 'To do', 'Nonsense'].includes(name))).toEqual([
    { name: 'Removed', settings: migrated },
    { name: 'To do', settings: migrated },
  ]);
});
