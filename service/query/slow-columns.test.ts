import { expect, onTestFinished, test } from 'vitest';
import { openReader } from '../../db/sqlite/open.ts';
import { newStudy } from '../test-support.ts';
import { catalogOf } from './catalog.ts';
import { keepSlowColumns, readSlowColumns, slowColumn } from './slow-columns.ts';

/** Their requests run against their tasks. */
const logs = (first, end) =>
  Array.from({ length: end - first }, (_, index) => ({
    run: 'run',
    task: `t${first + index}`,
    steps: [{ role: 'user', text: `${index % 2 ? 'Order' : 'order'} ${105 - first - index}` }],
  }));

test('columns that were read ahead are used, unless an import has come between', async () => {
  const { call, study, importRecords } = await newStudy();
  const task = { db: openReader(study), openingId: study };
  onTestFinished(() => task.db.close());
  const ranks = () => {
    const catalog = catalogOf(task);
    const column = slowColumn(catalog, 'request', () => expect.unreachable('it was read again'));
    return [...catalog.keys].map((key) => column.at(key));
  };
  await importRecords(logs(0, 8));
  const stale = readSlowColumns(null, task);
  await importRecords(logs(8, 10));
  keepSlowColumns(stale, task);
  expect(ranks).toThrow('read again');
  keepSlowColumns(readSlowColumns(null, task), task);
  expect(ranks()).toEqual([10, 9, 8, 7, 6, 5, 4, 3, 2, 1]);

  await call('library.readAhead', { study });
  const sort = { field: 'request', descending: false };
  const { rows } = await call('library.list', { study, rater: 'ada', sort, limit: 2 });
  expect(rows.map(({ task }) => task)).toEqual(['t9', 't8']);
});
