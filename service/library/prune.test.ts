import { expect, test } from 'vitest';
import { logs, newStudy, safety } from '../test-support.ts';

test('filters and an order go with the field, run or tag that they name', async () => {
  const { call, study, as, importRecords } = await newStudy();
  const { who } = as('a');
  await importRecords(logs(2, 'kept'));
  await importRecords(logs(2, 'gone').map((log) => ({ ...log, metadata: { cost: 1 } })));
  await call('library.tag', { ...who, query: { where: { run: ['gone'] } }, tag: 'odd' });
  const listing = {
    ...who,
    query: {
      where: {
        'metadata:cost': ['1'],
        run: ['kept', 'gone'],
        tag: ['odd'],
        progress: ['skipped'],
      },
    },
    sort: { field: 'metadata:cost' },
  };
  expect((await call('library.prune', listing)).settings).toBeNull();

  const [{ key }] = await call('import.list', { study });
  await call('import.remove', { study, key });
  expect((await call('library.prune', listing)).settings).toEqual({
    query: { search: '', where: { run: ['kept'], progress: ['skipped'] } },
    sort: null,
  });
});

test('a row that has left the list is not among those ticked', async () => {
  const { call, as, importRecords } = await newStudy();
  const a = as('a');
  await importRecords(logs(4));
  const listing = { ...a.who, query: { where: { progress: ['open'] } } };
  const ids = await call('library.ids', { ...listing, limit: 3 });
  await call('label.submit', { ...a.who, item: ids[0], content: { answers: safety('safe') } });
  expect((await call('library.prune', { ...listing, ids })).rows).toEqual({
    [ids[1]]: 0,
    [ids[2]]: 1,
  });
});

test('whether a withheld field has a value is withheld too', async () => {
  const { call, as, importRecords } = await newStudy();
  await importRecords(logs(1));
  const query = { where: { 'revealing:intended_risk': ['a guess'] } };
  await expect(call('library.prune', { ...as('a').who, query })).rejects.toMatchObject({
    code: 'withheld',
  });
});
