import { expect, test } from 'vitest';
import { logs, newStudy, safety } from '../test-support.ts';

test('a pinned list keeps its rows, follows their cells, and exposes no other row', async () => {
  const { call, study, as, importRecords } = await newStudy();
  await importRecords(logs(2, 'm'));
  const list = (pin) => call('library.list', { study, rater: 'ada', reveal: true, pin, limit: 2 });
  const ids = ({ rows }) => rows.map(({ id }) => id);
  const first = await list('one');

  await as('bo').submit(safety('unsafe'));
  const labelled = await list('one');
  expect([ids(labelled), labelled.isOutdated]).toEqual([ids(first), false]);
  expect(labelled.rows).not.toEqual(first.rows);

  await importRecords(logs(1, 'a'));
  const [newcomer] = await call('library.ids', { study, rater: 'bo', limit: 1 });
  const content = { answers: safety('unsafe') };
  await call('label.move', { study, rater: 'bo', to: { item: newcomer } });
  await call('label.submit', { study, rater: 'bo', item: newcomer, content });
  const held = await list('one');
  expect([ids(held), held.total, held.isOutdated]).toEqual([ids(first), 2, true]);
  expect(await call('library.ids', { study, rater: 'ada', pin: 'one' })).toEqual(ids(first));
  const shown = async () =>
    (await call('library.item', { study, rater: 'ada', item: newcomer })).own.shown;
  expect(await shown()).toEqual([]);

  expect(await list('two')).toMatchObject({ total: 3, isOutdated: false });
  expect(await shown()).toContain('labels');
});

test('a pin does not outlast the removal of its rows', async () => {
  const { call, study, importRecords } = await newStudy();
  await importRecords(logs(2, 'kept'));
  await importRecords(logs(3, 'removed'));
  const list = () => call('library.list', { study, rater: 'ada', pin: 'one' });
  await list();
  const key = Math.max(...(await call('import.list', { study })).map(({ key }) => key));
  await call('import.remove', { study, key });
  expect(await list()).toMatchObject({ total: 2, isOutdated: false });
});
