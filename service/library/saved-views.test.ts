import { expect, test } from 'vitest';
import { newStudy } from '../test-support.ts';

const searching = (search) => ({ filter: { search, where: {} }, sort: null, columns: null });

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
