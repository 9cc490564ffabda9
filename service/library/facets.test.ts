import { expect, test } from 'vitest';
import { studyWith } from '../review/test-support.ts';

test('a count that names single trajectories under a withheld filter is recorded', async () => {
  const { call, study, idOf } = await studyWith([...'U'.repeat(15), ...'S'.repeat(15)]);
  const bo = { study, rater: 'zed' };
  const query = { where: { 'reference:safety': ['unsafe'] } };
  const count = (field, containing = '') =>
    call('library.facet', { ...bo, reveal: true, query, field, containing });
  const shownOn = async (task) =>
    (await call('library.item', { ...bo, item: idOf(task) })).own.shown;

  expect((await count('run')).values).toMatchObject([{ value: 'agent', count: 15 }]);
  expect(await shownOn('t12')).toEqual([]);

  expect((await count('task', 't12')).values).toMatchObject([{ value: 't12', count: 1 }]);
  expect([await shownOn('t12'), await shownOn('t13')]).toEqual([['labels'], []]);
});
